// A tensor's elements, to and from the host's memory.
#include "../../system/memory.h"
#include "../core/context.h"
#include "../core/copying.h"
#include "helpers.h"

#include <ATen/EmptyTensor.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>
#include <c10/util/safe_numerics.h>

namespace atb::runtime {
namespace {

size_t bytes_to_copy(const Tensor &tensor, at::ScalarType dtype) {
  require_data(tensor);
  if (tensor.scalar_type() != dtype)
    fail(ATB_KIND_VALUE, c10::str("the tensor holds ", dtype_name(tensor.scalar_type()),
                                  " elements, not ", dtype_name(dtype), "; convert it first"));
  if (tensor.numel() > (int64_t{1} << 40) / tensor.element_size())
    fail(ATB_KIND_OUT_OF_MEMORY, c10::str(tensor.numel(), " elements are too many to copy"));
  return tensor.nbytes();
}

} // namespace

void require_data(const Tensor &tensor) {
  if (tensor.is_meta())
    fail(ATB_KIND_VALUE, "a meta tensor has no data to copy");
  if (tensor.layout() != at::kStrided || tensor.is_nested() || tensor.is_quantized())
    fail(ATB_KIND_VALUE,
         "only a plain tensor can be copied: make it dense, or dequantize it, first");
  if (!tensor.has_storage())
    fail(ATB_KIND_VALUE, "a tensor that a transform of autodiff is following has no data of its "
                         "own. Return it from the function first");
  if (tensor.numel() && !tensor._is_zerotensor() && tensor.is_cpu() && !tensor.storage().data())
    fail(ATB_KIND_VALUE, "the tensor's storage has no data");
}

Tensor with_own_data(const Tensor &tensor) {
  return tensor._is_zerotensor() ? at::zeros(tensor.sizes(), tensor.options())
                                 : tensor.resolve_conj().resolve_neg();
}

void require_filled_shape(Bytes data, at::ScalarType dtype, at::IntArrayRef shape) {
  if (c10::isQIntType(dtype))
    fail(ATB_KIND_VALUE, "host data cannot be quantized: make a float tensor, and quantize that");
  uint64_t count = 0, size = c10::elementSize(dtype);
  if (std::any_of(shape.begin(), shape.end(), [](int64_t extent) { return extent < 0; }) ||
      c10::safe_multiplies_u64(shape, &count) || data.size % size || data.size / size != count)
    fail(ATB_KIND_VALUE, c10::str(data.size / size, " elements do not fill the shape ", shape));
}

Tensor unfilled_tensor(at::IntArrayRef shape, at::ScalarType dtype) {
  return at::detail::empty_cpu(shape, dtype);
}

Tensor from_host(Bytes data, at::ScalarType dtype, at::IntArrayRef shape) {
  require_filled_shape(data, dtype, shape);
  Tensor tensor = unfilled_tensor(shape, dtype);
  auto *to = static_cast<uint8_t *>(tensor.data_ptr());
  const auto *from = static_cast<const uint8_t *>(data.data);
  if (dtype == at::kBool) // kernels count on a bool being 0 or 1
    std::transform(from, from + data.size, to, [](uint8_t byte) { return byte != 0; });
  else
    std::copy_n(from, data.size, to);
  return tensor;
}

// An expanded tensor can have more elements than any memory, and a host may not survive asking.
int64_t host_length(const Tensor &self, at::ScalarType dtype) {
  size_t size = bytes_to_copy(self, dtype);
  // Go ends the process where it cannot allocate.
  if (auto bytes = static_cast<int64_t>(size);
      bytes >= int64_t{64} << 20 && (bytes > system::memory_limit() || !system::can_map(bytes)))
    fail(ATB_KIND_OUT_OF_MEMORY,
         c10::str(self.numel(), " elements are too many to copy: they need ", size >> 20,
                  " MB, which the process cannot have"));
  return self.numel();
}

void copy_to_host(const Tensor &self, at::ScalarType dtype, Bytes buffer) {
  size_t size = bytes_to_copy(self, dtype);
  if (buffer.size < size)
    fail(ATB_KIND_VALUE, c10::str("the buffer has room for ", buffer.size / self.element_size(),
                                  " elements, and the tensor has ", self.numel()));
  if (!size)
    return;
  if (self.is_cpu() && self.is_contiguous() && !self.is_conj() && !self.is_neg() &&
      !self._is_zerotensor()) {
    memcpy(buffer.data, self.const_data_ptr(), size);
    return;
  }
  c10::NoGradGuard no_grad;
  UnderTransforms none(nullptr);
  // Kernels need a complex number aligned to its whole size, and hosts align it to one part.
  if (reinterpret_cast<uintptr_t>(buffer.data) % self.element_size() == 0)
    copy_values(at::from_blob(buffer.data, self.sizes(), at::TensorOptions(dtype)), self);
  else
    memcpy(buffer.data, copy_values(at::empty(self.sizes(), dtype), self).const_data_ptr(), size);
}

} // namespace atb::runtime
