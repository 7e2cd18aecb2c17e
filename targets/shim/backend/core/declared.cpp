#include "declared.h"

#include "../locks.h"
#include "boxed.h"
#include "matching.h"
#include "routes.h"

#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/library.h>

namespace atb {
namespace {

#define ATB_HERE "libtorch " TORCH_VERSION ", which the shim was built for"
#define ATB_THERE "the binding was generated for libtorch " ATB_LIBTORCH_VERSION

struct Adapter {
  c10::OperatorHandle op;
  c10::FunctionSchema ours;
  Sources sources;
};

// Takes aten::add.Tensor and relu.default to the names that the tables have.
std::string table_name(std::string name) {
  if (name.rfind("aten::", 0) == 0)
    name.erase(0, strlen("aten::"));
  size_t dot = name.find('.');
  return dot != std::string::npos && name.substr(dot) == ".default" ? name.substr(0, dot) : name;
}

bool is_extension(const std::string &name) {
  return name.find("::") != std::string::npos;
}

bool is_registered(const std::string &name) {
  size_t dot = std::min(name.find('.'), name.size());
  return c10::Dispatcher::singleton()
      .findSchema({(is_extension(name) ? "" : "aten::") + name.substr(0, dot),
                   name.substr(std::min(dot + 1, name.size()))})
      .has_value();
}

Adapter adapt_extension(const atb_function &function) {
  c10::OperatorHandle op = find_operator(function.name);
  c10::FunctionSchema ours = torch::schema(function.schema);
  if (auto sources = match_by_position(ours, op.schema()))
    return {op, std::move(ours), *sources};
  fail(ATB_KIND_LOAD, c10::str("the binding was generated from ", function.schema,
                               ", but the library registers ", op.schema()));
}

Adapter adapt_operator(const atb_function &function) {
  if (function.flags & ATB_IS_RUNTIME && strchr(function.name, '.'))
    fail(ATB_KIND_LOAD, "the shim's C++ for this function does not fit its declaration");
  if (!function.schema || !is_registered(function.name))
    fail(ATB_KIND_NOT_IMPLEMENTED,
         c10::str("there is no ", function.name, " in " ATB_HERE "; " ATB_THERE));
  c10::OperatorHandle op = find_operator(function.name);
  try {
    c10::FunctionSchema ours = torch::schema(function.schema);
    if (auto sources = match_by_name(ours, op.schema()))
      return {op, std::move(ours), *sources};
  } catch (const std::bad_alloc &) {
    throw;
  } catch (const std::exception &) { // NOLINT(bugprone-empty-catch)
    // Our schema has a type that this release cannot parse, so the two differ.
  }
  fail(ATB_KIND_NOT_IMPLEMENTED,
       c10::str(function.name, " is another function in " ATB_HERE ": ", op.schema(),
                "; " ATB_THERE ", which has ", function.schema));
}

// Only a success is remembered, since an extension's library may be loaded later.
const Adapter &find_adapter(const atb_function &function) {
  static std::mutex &lock = new_process_mutex();
  static auto &adapters = *new std::unordered_map<uint64_t, Adapter>;
  {
    std::lock_guard<std::mutex> guard(lock);
    if (auto known = adapters.find(function.id); known != adapters.end())
      return known->second;
  }
  Adapter made = is_extension(function.name) ? adapt_extension(function) : adapt_operator(function);
  std::lock_guard<std::mutex> guard(lock);
  return adapters.emplace(function.id, std::move(made)).first->second;
}

// Some languages spell a default out, so this compares values.
bool is_at_default(Call &call, int index, const c10::Argument &parameter) {
  const atb_value &given = call.argument(index), &usual = call.function().defaults[index];
  if (is_none(given) || is_none(usual))
    return is_none(given) && is_none(usual);
  return convert_argument({&call, given}, parameter) == convert_argument({&call, usual}, parameter);
}

void refuse_what_cannot_be_passed(Call &call, const Adapter &adapter) {
  const Sources &sources = adapter.sources;
  for (int index = 0; index < call.function().parameter_count; index++) {
    const c10::Argument &ours = adapter.ours.arguments()[index];
    size_t place = std::find(sources.begin(), sources.end(), index) - sources.begin();
    const char *problem = nullptr;
    if (place == sources.size() && !is_at_default(call, index, ours))
      problem = "must be left at its default: it is not part of ";
    else if (place < sources.size() && is_none(call.argument(index)) &&
             ours.type()->kind() == c10::TypeKind::OptionalType &&
             adapter.op.schema().arguments()[place].type()->kind() != c10::TypeKind::OptionalType)
      problem = "cannot be None for ";
    if (problem)
      call.refuse(ATB_KIND_NOT_IMPLEMENTED,
                  c10::str(problem, call.function().name, " in " ATB_HERE "; " ATB_THERE));
  }
}

bool is_available(const Route &route) {
  try {
    if (!route.target)
      find_adapter(*route.function);
    return route.invoke != refuse_left_out;
  } catch (const std::bad_alloc &) {
    throw;
  } catch (const std::exception &) {
    return false;
  }
}

} // namespace

void call_declared(Call &call) {
  const Adapter &adapter = find_adapter(call.function());
  refuse_what_cannot_be_passed(call, adapter);
  const c10::FunctionSchema &schema = adapter.op.schema();
  std::vector<c10::IValue> stack;
  for (const c10::Argument &parameter : schema.arguments()) {
    int source = adapter.sources[stack.size()];
    stack.push_back(source == kItsDefault
                        ? default_of(parameter)
                        : convert_argument({&call, call.argument(source)}, parameter));
  }
  call_boxed(adapter.op, stack);
  int written = 0;
  for (size_t i = 0; i < stack.size() && i < schema.returns().size(); i++)
    if (!hands_back_argument(schema, schema.returns()[i]) &&
        written++ < call.function().result_count)
      write(call, call.add_result(), std::move(stack[i]));
  if (written != call.function().result_count)
    fail(ATB_KIND_LOAD, "the operator returned other results than the binding was generated for");
}

namespace runtime {

// A bare name that is no function of the shim stands for its overloads. One that the shim was not
// generated for can still be reached with call_operator.
bool is_operator_available(const std::string &name) {
  const std::string wanted = table_name(name), family = wanted + ".";
  for (const Route &route : all_routes())
    if (route.function && route.function->name == wanted)
      return is_available(route);
  for (const Route &route : all_routes())
    if (route.function && std::string_view(route.function->name).rfind(family, 0) == 0 &&
        is_available(route))
      return true;
  return is_registered(wanted);
}

} // namespace runtime
} // namespace atb
