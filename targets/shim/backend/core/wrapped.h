// The tensors that grad, jvp and vmap wrap around others.
#pragma once

#include <ATen/core/Tensor.h>

namespace atb {

// Ends a level of vmap, with the batch along `dim`. A tensor that the level has not batched is the
// same for each of its rows.
at::Tensor without_batch(const at::Tensor &tensor, int64_t level, int64_t size, int64_t dim);

// The plain tensor inside all its wrappers, which holds the whole batch of any vmap.
at::Tensor unwrapped(at::Tensor tensor);

} // namespace atb
