// Tensors and objects that take the place of others in every call of a context. That lets a
// module run on other parameters, and the copy of a module run the host code of its original.
#pragma once

#include "context.h"
#include "handles.h"

#include <functional>
#include <unordered_map>

namespace atb {

class StandIns {
public:
  // What stands in for an object. It gives null if that has gone.
  using Maker = std::function<std::unique_ptr<Object>()>;

  void add(const at::Tensor &original, const at::Tensor &other);
  // The weak pointer keeps the address from being used again.
  void add(const std::shared_ptr<const void> &original, Maker other);

  // The same originals, with each stand-in replaced as `next` says. Neither may be from after().
  std::shared_ptr<const StandIns> followed_by(const StandIns &next) const;

  // Applies `inner`, and then `outer` to what that gives. Either may be null.
  static std::shared_ptr<const StandIns> after(std::shared_ptr<const StandIns> inner,
                                               std::shared_ptr<const StandIns> outer);

  const at::Tensor &in_place_of(const at::Tensor &tensor) const;

  // A new handle for what stands in for the slot's tensor or object, or 0.
  atb_handle handle_in_place_of(const Slot &slot) const;

private:
  using WeakTensor = c10::weak_intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>;

  std::unique_ptr<Object> in_place_of(const Object &object) const;

  std::unordered_map<const void *, std::pair<WeakTensor, at::Tensor>> tensors_;
  std::unordered_map<const void *, std::pair<std::weak_ptr<const void>, Maker>> objects_;
  std::shared_ptr<const StandIns> inner_, outer_;
};

// The context of the call that is running, with these ahead of its own stand-ins.
Context with_stand_ins(std::shared_ptr<const StandIns> stand_ins);

// For a tensor that a function reaches through an object, and not through a handle.
inline const at::Tensor &or_stand_in(const at::Tensor &tensor) {
  const Context *context = this_thread().context;
  return C10_UNLIKELY(context && context->stand_ins) ? context->stand_ins->in_place_of(tensor)
                                                     : tensor;
}

} // namespace atb
