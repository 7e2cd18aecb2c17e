#include "declared.h"

#include "boxed.h"

#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/csrc/jit/frontend/function_schema_parser.h>

#include <shared_mutex>

namespace atb {
namespace {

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

} // namespace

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

} // namespace atb
