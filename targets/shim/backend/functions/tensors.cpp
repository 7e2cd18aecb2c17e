// What a tensor is.
#include "helpers.h"

namespace atb::runtime {

std::string dtype_name(at::ScalarType dtype) {
  std::string bits = std::to_string(8 * c10::elementSize(dtype)), name = c10::toString(dtype);
  if (dtype == at::kHalf || dtype == at::kFloat || dtype == at::kDouble)
    return "float" + bits;
  if (dtype == at::kComplexHalf || dtype == at::kComplexFloat || dtype == at::kComplexDouble)
    return "complex" + bits;
  if (dtype <= at::kLong)
    return (dtype == at::kByte ? "uint" : "int") + bits;
  std::transform(name.begin(), name.end(), name.begin(), [](char c) { return std::tolower(c); });
  return name;
}

at::IntArrayRef shape(const Tensor &self) {
  return self.sizes();
}

at::IntArrayRef strides(const Tensor &self) {
  return self.strides();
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

} // namespace atb::runtime
