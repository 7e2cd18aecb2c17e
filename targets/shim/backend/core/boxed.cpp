#include "boxed.h"

#include "casts.h"
#include "draws.h"
#include "graphs.h"
#include "heavy.h"
#include "matching.h"
#include "modes.h"
#include "queries.h"
#include "quick.h"

#include <ATen/ScalarOps.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/csrc/utils/schema_info.h>

namespace atb {
namespace {

// The operators for which torch.ops takes a number in place of a tensor, in place or not.
constexpr std::string_view kTakeNumbers[] = {
    "aten::add",  "aten::sub",          "aten::subtract",    "aten::mul", "aten::multiply",
    "aten::div",  "aten::divide",       "aten::true_divide", "aten::to",  "aten::_to_copy",
    "aten::copy", "aten::floor_divide", "aten::_conj"};

bool is_number_for_tensor(const c10::FunctionSchema &schema, const c10::Argument &parameter,
                          const atb_value &value) {
  bool is_number = (value.tag >= ATB_BOOL && value.tag <= ATB_COMPLEX) || value.tag == ATB_UNSIGNED;
  if (!is_number || parameter.type()->kind() != c10::TypeKind::TensorType || is_written(parameter))
    return false;
  std::string_view name = schema.name();
  name = name.substr(0, name.find_last_not_of('_') + 1);
  return std::count(std::begin(kTakeNumbers), std::end(kTakeNumbers), name);
}

c10::IValue bind_argument(const c10::FunctionSchema &schema, const c10::Argument &parameter,
                          const Any &any) {
  if (is_number_for_tensor(schema, parameter, any.value))
    return at::native::wrapped_scalar_tensor(as<at::Scalar>(any));
  return convert_argument(any, parameter);
}

template <class Visit> void each_tensor_in(const c10::IValue &value, Visit visit) {
  for (const c10::IValue &item : value.isList() ? value.toListRef() : c10::ArrayRef(value))
    if (item.isTensor() && item.toTensor().defined())
      visit(item.toTensor());
}

bool has_gradient_kernel(const c10::OperatorHandle &op) {
  using Key = c10::DispatchKey;
  for (Key key : {Key::Autograd, Key::CompositeImplicitAutograd, Key::AutogradCPU,
                  Key::AutogradCUDA, Key::AutogradMPS, Key::AutogradXPU})
    if (op.hasKernelForDispatchKey(key))
      return true;
  return false;
}

} // namespace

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

c10::IValue default_of(const c10::Argument &parameter) {
  const c10::IValue &value = *parameter.default_value();
  return value.isPtrType() ? value.deepcopy() : value;
}

std::vector<c10::IValue> bind_arguments(const c10::FunctionSchema &schema, size_t first,
                                        const List &given, at::ArrayRef<std::string> keywords) {
  const auto &parameters = schema.arguments();
  if (keywords.size() > given.size() || first + given.size() > parameters.size())
    fail(ATB_KIND_TYPE, c10::str("too many arguments or keywords for ", schema));
  size_t positional = given.size() - keywords.size(), keywords_used = 0;
  std::vector<c10::IValue> stack;
  stack.reserve(parameters.size());
  for (size_t i = 0; first + i < parameters.size(); i++) {
    const c10::Argument &parameter = parameters[first + i];
    size_t keyword =
        std::find(keywords.begin(), keywords.end(), parameter.name()) - keywords.begin();
    keywords_used += i >= positional && keyword < keywords.size();
    if (i < positional || keyword < keywords.size())
      stack.push_back(
          bind_argument(schema, parameter, given[i < positional ? i : positional + keyword]));
    else if (parameter.default_value())
      stack.push_back(default_of(parameter));
    else
      fail(ATB_KIND_TYPE,
           c10::str("the argument '", parameter.name(), "' is missing for ", schema));
  }
  if (keywords_used != keywords.size())
    fail(ATB_KIND_TYPE, c10::str("a keyword is unknown, or names a given argument, for ", schema));
  return stack;
}

void call_boxed(const c10::OperatorHandle &op, std::vector<c10::IValue> &stack) {
  std::vector<std::pair<at::Tensor, const void *>> written; // each with its node
  for (size_t i = 0; i < stack.size(); i++)
    if (is_written(op.schema().arguments()[i]))
      each_tensor_in(stack[i], [&](const at::Tensor &tensor) {
        written.emplace_back(tensor, tensor.grad_fn().get());
      });
  {
    Optional<ForeignCode> guard;
    if (std::string_view(op.schema().name()).substr(0, 6) != "aten::")
      guard.emplace();
    Drawing drawing(guard || op.hasTag(at::Tag::nondeterministic_seeded));
    op.callBoxed(stack);
  }
  for (const auto &entry : written)
    forget_casts_of(entry.first);
  if (!c10::GradMode::is_enabled() || has_gradient_kernel(op))
    return;
  // A kernel that is made of differentiable operators has its gradient from those.
  for (const auto &[tensor, node] : written)
    if (tensor.grad_fn().get() == node)
      refuse_gradient(tensor, op.schema().name());
  for (const c10::IValue &result : stack)
    each_tensor_in(result, [&](const at::Tensor &tensor) {
      if (lacks_gradient(tensor))
        refuse_gradient(tensor, op.schema().name());
    });
}

static bool has_tag(const char *name, at::Tag tag) noexcept {
  try {
    return find_operator(name).hasTag(tag);
  } catch (...) {
    return false;
  }
}

bool may_draw(const char *name) noexcept {
  return has_tag(name, at::Tag::nondeterministic_seeded);
}

bool is_pointwise(const char *name) noexcept {
  return has_tag(name, at::Tag::pointwise);
}

bool is_repeatable(const char *name) noexcept {
  try {
    // SchemaInfo also knows the operators that write to an argument without saying so.
    return !torch::utils::SchemaInfo(find_operator(name).schema()).is_mutable();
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
