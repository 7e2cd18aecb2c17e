// The functions of libtorch-decls/runtime/sharing.yaml.
#pragma once

#include "../core/callbacks.h"
#include "functions.h"

namespace atb {

class HeldStorage;
using Borrow = std::shared_ptr<HeldStorage>;
template <> inline constexpr const char *kObjectName<Borrow> = "a borrow";

namespace runtime {

Tensor from_buffer(Bytes data, const SharedLoan &owner, at::ScalarType dtype,
                   at::IntArrayRef shape);
std::tuple<int64_t, int64_t, Borrow> borrow_data(const Tensor &self, at::ScalarType dtype);
int64_t to_dlpack(const Tensor &self);
Tensor from_dlpack(int64_t address);

} // namespace runtime
} // namespace atb
