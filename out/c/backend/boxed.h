// Calls through libtorch's dispatcher and interpreter, whose values are IValues.
#pragma once

#include "convert.h"

#include <ATen/core/function_schema.h>

namespace atb {

// The value as `type`, which may be null to go by what the value is.
c10::IValue to_ivalue(const Any &any, const c10::TypePtr &type);

// The arguments of a call to `schema`, from its parameter `first` on, with defaults filled in.
// The keywords name the last of the `given`.
std::vector<c10::IValue> bind_arguments(const c10::FunctionSchema &schema, size_t first,
                                        const List &given, at::ArrayRef<std::string> keywords);

// Runs a function that the shim has a schema for, but no C++ declaration.
void call_declared(Call &call);

// Does this operator neither write to an argument nor draw random numbers?
bool is_repeatable(const char *name) noexcept;

} // namespace atb
