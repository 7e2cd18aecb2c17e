// Decides whether a call that was written for one schema means the same under another.
#pragma once

#include <ATen/core/function_schema.h>

#include <algorithm>
#include <optional>

namespace atb {

// For each parameter of the registered schema, the binding's, or kItsDefault.
using Sources = std::vector<int>;
constexpr int kItsDefault = -1;

inline bool is_written(const c10::Argument &argument) {
  return argument.alias_info() && argument.alias_info()->isWrite();
}

// As the IR's `is_argument`.
inline bool hands_back_argument(const c10::FunctionSchema &schema, const c10::Argument &result) {
  return is_written(result) &&
         std::any_of(
             schema.arguments().begin(), schema.arguments().end(), [&](const auto &argument) {
               return argument.alias_info() && *argument.alias_info() == *result.alias_info() &&
                      *argument.type() == *result.type() && !argument.default_value();
             });
}

// An extension may register no names, so only the order counts.
std::optional<Sources> match_by_position(const c10::FunctionSchema &ours,
                                         const c10::FunctionSchema &theirs);

// For two releases of one operator. A parameter that only one of them has must have a default.
std::optional<Sources> match_by_name(const c10::FunctionSchema &ours,
                                     const c10::FunctionSchema &theirs);

} // namespace atb
