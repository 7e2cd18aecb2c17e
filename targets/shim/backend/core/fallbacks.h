// The functions that runtime.yaml marks as `fallback`: they are operators only in some releases.
#pragma once

#include <ATen/core/Tensor.h>

namespace atb::runtime {

inline int64_t dim(const at::Tensor &self) {
  return self.dim();
}

inline int64_t numel(const at::Tensor &self) {
  return self.numel();
}

inline int64_t storage_offset(const at::Tensor &self) {
  return self.storage_offset();
}

inline bool is_contiguous(const at::Tensor &self) {
  return self.is_contiguous();
}

} // namespace atb::runtime
