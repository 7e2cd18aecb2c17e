// Lets a part see each call of one host function. The recorder is in those calls' context.
#pragma once

#include "call.h"
#include "context.h"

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

// Null unless the call that is running is recorded.
inline Recorder *current_recorder() {
  const Context *context = this_thread().context;
  return C10_UNLIKELY(context) ? context->recorder.get() : nullptr;
}

inline bool is_recording() {
  return current_recorder() != nullptr;
}

// The layer that is running on this thread, as its dotted name and its class. The part `nn` fills
// this in as the shim loads.
inline std::pair<std::string, std::string> (*describe_running_layer)() = nullptr;

} // namespace atb
