// What a call runs under, besides the flags of its modes. A callback's calls may come from any
// thread, so its context gets a number, which travels in their modes. No other task's calls have
// it.
#pragma once

#include "modes.h"

#include <ATen/FuncTorchTLS.h>

namespace atb {

class OwnGenerators;
class Recorder;
class StandIns;

struct Context {
  std::shared_ptr<Recorder> recorder;
  std::shared_ptr<const StandIns> stand_ins;
  std::shared_ptr<OwnGenerators> generators;
};

// Empty if the call that is running has none.
Context current_context();

// While this lasts, the thread and the callbacks that it runs have this context.
class InContext {
public:
  explicit InContext(Context context)
      : own_(std::move(context)), outer_(std::exchange(this_thread().context, &own_)) {}
  ~InContext() { this_thread().context = outer_; }
  InContext(const InContext &) = delete;
  InContext &operator=(const InContext &) = delete;

private:
  Context own_;
  const Context *outer_;
};

// libtorch keeps the levels of grad, jvp and vmap for each thread.
using Transforms = std::shared_ptr<const at::functorch::FuncTorchTLSBase>;

// Puts the thread under these transforms, or under none, and brings back those that it found.
class UnderTransforms {
public:
  explicit UnderTransforms(const Transforms &transforms);
  ~UnderTransforms();
  UnderTransforms(const UnderTransforms &) = delete;
  UnderTransforms &operator=(const UnderTransforms &) = delete;

private:
  bool was_under_any_, has_changed_;
  std::unique_ptr<at::functorch::FuncTorchTLSBase> found_;
};

// Held while a callback runs. It takes the context and the transforms off the thread, and gives
// them a number.
class ContextForCallback {
public:
  ContextForCallback();
  ~ContextForCallback();
  ContextForCallback(const ContextForCallback &) = delete;
  ContextForCallback &operator=(const ContextForCallback &) = delete;

  atb_modes bits() const { return bits_; }

private:
  atb_modes bits_;
  const Context *context_;
  UnderTransforms none_{nullptr};
};

// Held by a call whose modes have such a number. It has no effect once that callback has ended.
class ContextOfCall {
public:
  explicit ContextOfCall(atb_modes modes);

private:
  Optional<InContext> context_;
  Optional<UnderTransforms> transforms_;
};

} // namespace atb
