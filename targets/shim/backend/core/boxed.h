// Calls through libtorch's dispatcher and interpreter, whose values are IValues.
#pragma once

#include "convert.h"

#include <ATen/core/function_schema.h>

namespace c10 {
class OperatorHandle;
}

namespace atb {

// By a name such as add.Tensor or myops::scale. It fails if none is registered.
c10::OperatorHandle find_operator(std::string name);

// The value as an argument for that parameter.
c10::IValue convert_argument(const Any &any, const c10::Argument &parameter);

// The value as `type`, which may be null to go by what the value is.
c10::IValue to_ivalue(const Any &any, const c10::TypePtr &type);

// A copy, which the callee may change.
c10::IValue default_of(const c10::Argument &parameter);

// The arguments of a call to `schema`, from its parameter `first` on, with defaults filled in.
// The keywords name the last of the `given`.
std::vector<c10::IValue> bind_arguments(const c10::FunctionSchema &schema, size_t first,
                                        const List &given, at::ArrayRef<std::string> keywords);

// Runs an operator through the dispatcher, and leaves its results on the stack.
void call_boxed(const c10::OperatorHandle &op, std::vector<c10::IValue> &stack);

// Is it certain that this operator writes to no argument?
bool is_repeatable(const char *name) noexcept;

bool may_draw(const char *name) noexcept;
bool is_pointwise(const char *name) noexcept;

} // namespace atb
