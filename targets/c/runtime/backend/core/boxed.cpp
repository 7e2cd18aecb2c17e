#include "boxed.h"

#include "heavy.h"
#include "queries.h"
#include "quick.h"

#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/csrc/utils/schema_info.h>

namespace atb {

c10::OperatorHandle find_operator(std::string name) {
  if (name.find("::") == std::string::npos)
    name = "aten::" + name;
  size_t dot = name.find('.');
  std::string overload = dot == std::string::npos ? "" : name.substr(dot + 1);
  auto found = c10::Dispatcher::singleton().findSchema(
      {name.substr(0, dot), overload == "default" ? "" : overload});
  if (!found)
    fail(ATB_KIND_NOT_IMPLEMENTED,
         "no operator '" + name +
             "' is registered. If it is an extension's, load its library first");
  return *found;
}

c10::IValue convert_argument(const Any &any, const c10::Argument &parameter) {
  any.call->speak_of(parameter.name());
  // As in Python, one integer stands for a whole `int[2]`.
  if (parameter.N() && any.value.tag == ATB_INT)
    return std::vector<int64_t>(static_cast<size_t>(*parameter.N()), any.value.integer);
  return to_ivalue(any, parameter.real_type());
}

std::vector<c10::IValue> bind_arguments(const c10::FunctionSchema &schema, size_t first,
                                        const List &given, at::ArrayRef<std::string> keywords) {
  const auto &parameters = schema.arguments();
  if (keywords.size() > given.size() || first + given.size() > parameters.size())
    fail(ATB_KIND_TYPE, c10::str("too many arguments or keywords for ", schema));
  size_t positional = given.size() - keywords.size(), keywords_used = 0;
  std::vector<c10::IValue> stack;
  for (size_t i = 0; first + i < parameters.size(); i++) {
    const c10::Argument &parameter = parameters[first + i];
    size_t keyword =
        std::find(keywords.begin(), keywords.end(), parameter.name()) - keywords.begin();
    keywords_used += i >= positional && keyword < keywords.size();
    if (i < positional || keyword < keywords.size())
      stack.push_back(
          convert_argument(given[i < positional ? i : positional + keyword], parameter));
    else if (parameter.default_value())
      stack.push_back(parameter.default_value()->deepcopy());
    else
      fail(ATB_KIND_TYPE,
           c10::str("the argument '", parameter.name(), "' is missing for ", schema));
  }
  if (keywords_used != keywords.size())
    fail(ATB_KIND_TYPE, c10::str("a keyword is unknown, or names a given argument, for ", schema));
  return stack;
}

bool is_repeatable(const char *name) noexcept {
  try {
    // SchemaInfo also knows the operators that write to an argument without saying so.
    c10::OperatorHandle op = find_operator(name);
    torch::utils::SchemaInfo info(op.schema());
    return !info.is_mutable() && !op.hasTag(at::Tag::nondeterministic_seeded);
  } catch (...) {
    return false;
  }
}

bool is_always_quick(const char *name) noexcept {
  try {
    c10::OperatorHandle op = find_operator(name);
    const auto &results = op.schema().returns();
    return is_query(op) ||
           (results.size() == 1 && results[0].alias_info() && !results[0].alias_info()->isWrite());
  } catch (...) {
    return false;
  }
}

// The core operators have no loops whose length their values decide, as some others do.
Pace pace_of_operator(const char *name) noexcept {
  try {
    if (strstr(name, "::"))
      return Pace::kUnbounded;
    c10::OperatorHandle op = find_operator(name);
    if (is_always_quick(name))
      return Pace::kByTensors;
    if (!op.hasTag(at::Tag::core) || op.hasTag(at::Tag::dynamic_output_shape) ||
        op.hasTag(at::Tag::nondeterministic_seeded))
      return Pace::kUnbounded;
    return op.hasTag(at::Tag::pointwise) ? Pace::kByTensors : Pace::kByNumbers;
  } catch (...) {
    return Pace::kUnbounded;
  }
}

} // namespace atb
