#include "boxed.h"

#include "runtime.h"

#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/csrc/jit/frontend/function_schema_parser.h>
#include <torch/csrc/utils/schema_info.h>

#include <dlfcn.h>
#include <shared_mutex>

namespace atb {
namespace {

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

bool same_types(const std::vector<c10::Argument> &a, const std::vector<c10::Argument> &b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const auto &x, const auto &y) {
    return *x.type() == *y.type() && (x.alias_info() && x.alias_info()->isWrite()) ==
                                         (y.alias_info() && y.alias_info()->isWrite());
  });
}

// An operator is looked up once, but only after its library has been loaded.
c10::OperatorHandle find_declared(const atb_function &function) {
  static auto &lock = *new std::shared_mutex;
  static auto &checked = *new std::unordered_map<uint64_t, c10::OperatorHandle>;
  {
    std::shared_lock<std::shared_mutex> reading(lock);
    if (auto known = checked.find(function.id); known != checked.end())
      return known->second;
  }
  c10::OperatorHandle op = find_operator(function.name);
  c10::FunctionSchema declared = torch::jit::parseSchema(function.schema);
  if (!same_types(declared.arguments(), op.schema().arguments()) ||
      !same_types(declared.returns(), op.schema().returns()))
    fail(ATB_KIND_LOAD, c10::str("the binding was generated from ", function.schema,
                                 ", but the library registers ", op.schema()));
  std::unique_lock<std::shared_mutex> writing(lock);
  return checked.emplace(function.id, op).first->second;
}

// As the IR's `is_argument`.
bool hands_back_argument(const c10::FunctionSchema &schema, const c10::Argument &result) {
  const c10::AliasInfo *alias = result.alias_info();
  return alias && alias->isWrite() &&
         std::any_of(schema.arguments().begin(), schema.arguments().end(),
                     [&](const auto &argument) {
                       return argument.alias_info() && *argument.alias_info() == *alias &&
                              *argument.type() == *result.type() && !argument.default_value();
                     });
}

c10::IValue convert_argument(const Any &any, const c10::Argument &parameter) {
  // As in Python, one integer stands for a whole `int[2]`.
  if (parameter.N() && any.value.tag == ATB_INT)
    return std::vector<int64_t>(static_cast<size_t>(*parameter.N()), any.value.integer);
  return to_ivalue(any, parameter.real_type());
}

} // namespace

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

void call_declared(Call &call) {
  c10::OperatorHandle op = find_declared(call.function());
  const c10::FunctionSchema &schema = op.schema();
  std::vector<c10::IValue> stack;
  for (const c10::Argument &parameter : schema.arguments())
    stack.push_back(
        convert_argument({&call, call.argument(static_cast<int>(stack.size()))}, parameter));
  op.callBoxed(stack);
  int written = 0;
  for (size_t i = 0; i < stack.size() && i < schema.returns().size(); i++)
    if (!hands_back_argument(schema, schema.returns()[i]) &&
        written++ < call.function().result_count)
      write(call, call.add_result(), std::move(stack[i]));
  if (written != call.function().result_count)
    fail(ATB_KIND_LOAD, "the operator returned other results than the binding was generated for");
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

namespace runtime {

void load_library(const std::string &path) {
  if (!dlopen(checked_path(path), RTLD_NOW | RTLD_LOCAL))
    fail(ATB_KIND_LOAD, dlerror());
}

std::vector<c10::IValue> call_operator(const std::string &name, List arguments,
                                       at::ArrayRef<std::string> keywords) {
  c10::OperatorHandle op = find_operator(name);
  std::vector<c10::IValue> stack = bind_arguments(op.schema(), 0, arguments, keywords);
  op.callBoxed(stack);
  return stack;
}

} // namespace runtime
} // namespace atb
