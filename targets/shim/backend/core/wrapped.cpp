#include "wrapped.h"

#include <ATen/functorch/BatchedTensorImpl.h>
#include <ATen/functorch/TensorWrapper.h>

namespace atb {

at::Tensor without_batch(const at::Tensor &tensor, int64_t level, int64_t size, int64_t dim) {
  const auto *batched = at::functorch::maybeGetBatchedImpl(tensor);
  if (batched && batched->level() == level)
    return batched->value().movedim(batched->bdim(), dim);
  at::Tensor row = tensor.unsqueeze(dim);
  std::vector<int64_t> sizes = row.sizes().vec();
  sizes[c10::maybe_wrap_dim(dim, row.dim())] = size;
  return row.expand(sizes);
}

at::Tensor unwrapped(at::Tensor tensor) {
  for (;;)
    if (const auto *batched = at::functorch::maybeGetBatchedImpl(tensor))
      tensor = batched->value().movedim(batched->bdim(), 0);
    else if (const auto *wrapper = at::functorch::maybeGetTensorWrapper(tensor))
      tensor = at::Tensor(wrapper->value());
    else
      return tensor;
}

} // namespace atb
