// A copy between tensors that may be on different devices.
#pragma once

#include <ATen/core/Tensor.h>

namespace atb {

// CUDA's copy to or from the host gets the sign wrong for a strided tensor that is lazily negated,
// as z.conj().imag is. A copy on one device does not.
inline at::Tensor copy_values(const at::Tensor &into, const at::Tensor &from) {
  auto is_lazy = [](const at::Tensor &each) { return each.is_neg() || each.is_conj(); };
  if ((is_lazy(into) || is_lazy(from)) && into.device() != from.device())
    return into.copy_(from.resolve_conj().resolve_neg().to(into.device()));
  return into.copy_(from);
}

} // namespace atb
