// Lets a part see each call of one host function. The recording is named in the modes, so it
// follows that function's calls to any thread, and no other task's calls have it.
#pragma once

#include "call.h"
#include "modes.h"

#include <c10/util/FunctionRef.h>

namespace atb {

// A tensor of a layer, under its dotted name.
struct LayerTensor {
  std::string name;
  at::Tensor tensor;
  bool is_parameter;
};

class Recorder {
public:
  virtual ~Recorder() = default;

  // `invoke` runs the call.
  virtual void watch(Call &call, c10::function_ref<void()> invoke) = 0;

  // A layer that is inside no other running layer is about to run.
  virtual void name_tensors(const std::string &class_name, std::vector<LayerTensor> tensors) = 0;
};

// While this lasts, the callbacks that this thread runs are recorded.
class Recording {
public:
  explicit Recording(std::shared_ptr<Recorder> recorder);
  ~Recording();
  Recording(const Recording &) = delete;
  Recording &operator=(const Recording &) = delete;

private:
  atb_modes outer_;
};

// Null if the modes name no recording, or one that has ended.
std::shared_ptr<Recorder> recorder_in(atb_modes modes);

inline bool is_recording() {
  return C10_UNLIKELY(this_thread().modes & kRecordingMask);
}

// The layer that is running on this thread, as its dotted name and its class. The part `nn` fills
// this in as the shim loads.
inline std::pair<std::string, std::string> (*describe_running_layer)() = nullptr;

} // namespace atb
