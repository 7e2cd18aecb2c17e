// What a tensor is, and its data to and from the host.
#include "functions.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <c10/core/GradMode.h>
#include <c10/util/safe_numerics.h>

namespace atb::runtime {

std::vector<int64_t> shape(const Tensor &self) {
  return self.sizes().vec();
}

std::vector<int64_t> strides(const Tensor &self) {
  return self.strides().vec();
}

at::ScalarType dtype(const Tensor &self) {
  return self.scalar_type();
}

c10::Device device_of(const Tensor &self) {
  return self.device();
}

at::Layout layout_of(const Tensor &self) {
  return self.layout();
}

at::Storage storage_of(const Tensor &self) {
  return self.storage();
}

int64_t element_size(const Tensor &self) {
  return self.element_size();
}

int64_t dim(const Tensor &self) {
  return self.dim();
}

int64_t numel(const Tensor &self) {
  return self.numel();
}

int64_t storage_offset(const Tensor &self) {
  return self.storage_offset();
}

bool is_contiguous(const Tensor &self) {
  return self.is_contiguous();
}

Tensor to_device(const Tensor &self, c10::Device device, bool non_blocking) {
  return self.to(device, self.scalar_type(), non_blocking);
}

int64_t storage_bytes(const at::Storage &self) {
  return static_cast<int64_t>(self.nbytes());
}

int64_t live_handles() {
  return count_live_handles();
}

int64_t live_bytes() {
  return count_live_bytes();
}

Tensor from_host(Bytes data, at::ScalarType dtype, at::IntArrayRef shape) {
  if (c10::isQIntType(dtype))
    fail(ATB_KIND_VALUE, "host data cannot be quantized: make a float tensor, and quantize that");
  uint64_t count = 0, size = c10::elementSize(dtype);
  if (std::any_of(shape.begin(), shape.end(), [](int64_t extent) { return extent < 0; }) ||
      c10::safe_multiplies_u64(shape, &count) || data.size % size || data.size / size != count)
    fail(ATB_KIND_VALUE, c10::str(data.size / size, " elements do not fill the shape ", shape));
  Tensor tensor = at::empty(shape, at::TensorOptions(dtype));
  auto *to = static_cast<uint8_t *>(tensor.data_ptr());
  const auto *from = static_cast<const uint8_t *>(data.data);
  if (dtype == at::kBool) // kernels count on a bool being 0 or 1
    std::transform(from, from + data.size, to, [](uint8_t byte) { return byte != 0; });
  else
    std::copy_n(from, data.size, to);
  return tensor;
}

int64_t host_length(const Tensor &self, at::ScalarType dtype) {
  if (self.is_meta())
    fail(ATB_KIND_VALUE, "a meta tensor has no data to copy");
  if (self.layout() != at::kStrided || self.is_nested() || self.is_quantized())
    fail(ATB_KIND_VALUE,
         "only a plain tensor can be copied: make it dense, or dequantize it, first");
  if (self.scalar_type() != dtype)
    fail(ATB_KIND_VALUE, c10::str("the tensor holds ", self.scalar_type(), " elements, not ", dtype,
                                  "; convert it first"));
  // An expanded tensor can have more elements than any memory, and a host may not survive asking.
  if (self.numel() > (int64_t{1} << 40) / self.element_size())
    fail(ATB_KIND_OUT_OF_MEMORY, c10::str(self.numel(), " elements are too many to copy"));
  return self.numel();
}

void copy_to_host(const Tensor &self, at::ScalarType dtype, Bytes buffer) {
  auto size = static_cast<size_t>(host_length(self, dtype) * self.element_size());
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
  // Kernels need a complex number aligned to its whole size, and hosts align it to one part.
  if (reinterpret_cast<uintptr_t>(buffer.data) % self.element_size() == 0)
    at::from_blob(buffer.data, self.sizes(), at::TensorOptions(dtype)).copy_(self);
  else
    memcpy(buffer.data, at::empty(self.sizes(), dtype).copy_(self).const_data_ptr(), size);
}

} // namespace atb::runtime
