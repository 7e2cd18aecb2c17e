// What several of the runtime's functions need.
#pragma once

#include "functions.h"

namespace atb::runtime {

// As libtorch-decls/types.yaml names it: float32, not Float.
std::string dtype_name(at::ScalarType dtype);

// Fails unless the tensor is strided, and has elements that can be read.
void require_data(const Tensor &tensor);

// Fails unless the data is exactly the elements of that shape.
void require_filled_shape(Bytes data, at::ScalarType dtype, at::IntArrayRef shape);

// The same values, in memory that holds them as they are. A conjugate, negated or zero tensor
// keeps part of its value in a flag.
Tensor with_own_data(const Tensor &tensor);

// CPU memory for the shim to fill. No operator makes it, so a recording takes it for a constant.
Tensor unfilled_tensor(at::IntArrayRef shape, at::ScalarType dtype);

// Of an argument that is a tensor or a number. None is taken for a missing tensor.
inline bool is_tensor(const Any &any) {
  return is_handle(any.value) || is_none(any.value);
}

// Makes errors name the argument at `index`.
template <class T> const T &operand(const Any &any, int index) {
  any.call->argument(index);
  return as<T>(any);
}

// Starts the device's backend, and gives the device its index.
c10::Device resolve_device(c10::Device device);

} // namespace atb::runtime
