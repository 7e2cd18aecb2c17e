#include "operators.h"

#include "../../core/boxed.h"
#include "../../core/draws.h"
#include "../../core/matching.h"
#include "../../functions/source.h"

#include <ATen/ScalarOps.h>

namespace atb::program {
namespace {

using c10::TypeKind;

constexpr std::string_view kOperatorPrefix = "torch.ops.";

const c10::TypePtr &without_optional(const c10::TypePtr &type) {
  return type->kind() == TypeKind::OptionalType
             ? type->expectRef<c10::OptionalType>().getElementType()
             : type;
}

[[noreturn]] void refuse_argument(const IValue &value, const c10::Argument &parameter) {
  refuse_content("the argument '", parameter.name(), "' needs ",
                 parameter.real_type()->annotation_str(), ", and cannot be this ", value.tagKind());
}

IValue converted_to(IValue value, const c10::TypePtr &type, const c10::Argument &parameter);

IValue converted_list(const IValue &value, const c10::TypePtr &element,
                      const c10::Argument &parameter) {
  if (!value.isList() && !value.isTuple() && !(value.isInt() && parameter.N()))
    refuse_argument(value, parameter);
  c10::impl::GenericList list(element);
  if (value.isInt()) {
    list.resize(static_cast<size_t>(*parameter.N()), converted_to(value, element, parameter));
    return list;
  }
  c10::ArrayRef<IValue> items =
      value.isList() ? value.toListRef() : value.toTupleRef().elements().asArrayRef();
  list.reserve(items.size());
  for (const IValue &item : items)
    list.push_back(converted_to(item, element, parameter));
  return list;
}

IValue converted_to(IValue value, const c10::TypePtr &type, const c10::Argument &parameter) {
  bool is_whole = value.isInt() || value.isBool();
  switch (type->kind()) {
  case TypeKind::OptionalType:
    return value.isNone() ? value
                          : converted_to(std::move(value), without_optional(type), parameter);
  case TypeKind::TensorType:
    if (value.isScalar() && !is_written(parameter))
      return at::native::wrapped_scalar_tensor(value.toScalar());
    if (value.isNone() && !is_written(parameter))
      return Tensor();
    return value.isTensor() ? std::move(value) : (refuse_argument(value, parameter), value);
  case TypeKind::ListType:
    return converted_list(value, type->expectRef<c10::ListType>().getElementType(), parameter);
  case TypeKind::TupleType: {
    c10::ArrayRef<c10::TypePtr> types = type->containedTypes();
    Stack items = converted_list(value, c10::AnyType::get(), parameter).toListRef().vec();
    if (items.size() != types.size())
      refuse_argument(value, parameter);
    for (size_t i = 0; i < items.size(); i++)
      items[i] = converted_to(items[i], types[i], parameter);
    return c10::ivalue::Tuple::create(std::move(items));
  }
  case TypeKind::IntType:
  case TypeKind::SymIntType:
    return is_whole ? value.toScalar().toLong() : (refuse_argument(value, parameter), 0);
  case TypeKind::BoolType:
  case TypeKind::SymBoolType:
    return is_whole ? value.toScalar().toBool() : (refuse_argument(value, parameter), false);
  case TypeKind::FloatType:
    return is_whole || value.isDouble() ? value.toScalar().toDouble()
                                        : (refuse_argument(value, parameter), 0);
  case TypeKind::NumberType:
    return value.isScalar()   ? value
           : value.isTensor() ? value.toTensor().item()
                              : (refuse_argument(value, parameter), value);
  case TypeKind::DeviceObjType:
    if (value.isString())
      return c10::Device(value.toStringRef());
    [[fallthrough]];
  default:
    if (!value.type()->isSubtypeOf(*type))
      refuse_argument(value, parameter);
    return value;
  }
}

bool is_in_range(const IValue &value, const c10::Argument &parameter) {
  switch (without_optional(parameter.real_type())->kind()) {
  case TypeKind::ScalarTypeType:
    return is_member<at::ScalarType>(value.toInt());
  case TypeKind::LayoutType:
    return is_member<at::Layout>(value.toInt());
  case TypeKind::MemoryFormatType:
    return is_member<at::MemoryFormat>(value.toInt());
  default:
    return true;
  }
}

void convert_the_rest(const Node &node, Stack &stack) {
  const auto &parameters = node.op->schema().arguments();
  for (size_t i = 0; i < stack.size(); i++)
    if (node.arguments[i].kind != Operand::kConstant &&
        !(stack[i].isTensor() && parameters[i].type()->kind() == TypeKind::TensorType))
      stack[i] = converted(std::move(stack[i]), parameters[i]);
}

void call_plainly(const Node &node, const Frame &, Stack &stack) {
  convert_the_rest(node, stack);
  node.op->callBoxed(stack);
}

void call_drawing(const Node &node, const Frame &frame, Stack &stack) {
  Drawing drawing;
  call_plainly(node, frame, stack);
}

void call_guarded(const Node &node, const Frame &, Stack &stack) {
  convert_the_rest(node, stack);
  call_boxed(*node.op, stack);
}

bool has_any_of(const std::string &text, std::initializer_list<const char *> words) {
  return std::any_of(words.begin(), words.end(),
                     [&](const char *word) { return text.find(word) != std::string::npos; });
}

} // namespace

Optional<c10::OperatorName> operator_name_of(const std::string &target) {
  size_t start = kOperatorPrefix.size(), first = target.find('.', start), last = target.rfind('.');
  if (target.compare(0, start, kOperatorPrefix) != 0 || first == std::string::npos || first == last)
    return {};
  std::string overload = target.substr(last + 1);
  return c10::OperatorName(target.substr(start, first - start) +
                               "::" + target.substr(first + 1, last - first - 1),
                           overload == "default" ? "" : overload);
}

std::string target_of(const c10::OperatorHandle &op) {
  auto [name, overload] = op.operator_name();
  name.replace(name.find("::"), 2, ".");
  return std::string(kOperatorPrefix) + name + "." + (overload.empty() ? "default" : overload);
}

IValue converted(IValue value, const c10::Argument &parameter) {
  IValue result = converted_to(std::move(value), parameter.type(), parameter);
  if (result.isInt() && !is_in_range(result, parameter))
    refuse_argument(result, parameter);
  return result;
}

void bind_operator(Node &node, const c10::OperatorHandle &op) {
  const c10::FunctionSchema &schema = op.schema();
  std::vector<Optional<Operand>> bound(schema.arguments().size());
  size_t position = 0;
  for (Operand &argument : node.arguments) {
    auto index = argument.name.empty() ? static_cast<int>(position++)
                                       : schema.argumentIndexWithName(argument.name).value_or(-1);
    if (index < 0 || static_cast<size_t>(index) >= bound.size() || bound[index])
      refuse_content("this libtorch has no place for the argument '", argument.name, "' in ",
                     schema);
    bound[index] = std::move(argument);
  }
  node.arguments.clear();
  for (const c10::Argument &parameter : schema.arguments()) {
    Optional<Operand> &given = bound[node.arguments.size()];
    if (!given && !parameter.default_value())
      refuse_content("the argument '", parameter.name(), "' is missing for ", schema);
    Operand operand =
        given ? std::move(*given) : Operand{Operand::kConstant, *parameter.default_value()};
    if (operand.kind == Operand::kConstant)
      operand.constant = converted(operand.constant, parameter);
    operand.name = parameter.name();
    node.arguments.push_back(std::move(operand));
  }
  node.op = op;
  node.run = schema.is_mutable() || schema.name().rfind("aten::", 0) != 0 ? call_guarded
             : op.hasTag(at::Tag::nondeterministic_seeded)                ? call_drawing
                                                                          : call_plainly;
}

Stack call_by_name(const c10::OperatorHandle &op, const Dict<std::string, IValue> &arguments) {
  Node node;
  for (const auto &[name, value] : arguments)
    node.arguments.push_back({Operand::kConstant, value, 0, {}, {}, name});
  bind_operator(node, op);
  Stack stack;
  for (const Operand &argument : node.arguments)
    stack.push_back(argument.constant);
  node.run(node, Frame{c10::kCPU}, stack);
  return stack;
}

// An extension that registers no names has parameters such as _0.
bool may_use_files_or_network(const c10::FunctionSchema &schema) {
  const std::string &name = schema.name();
  if (has_any_of(name.substr(0, name.find("::")), {"c10d", "dtensor", "symm_mem", "rpc", "nccl"}))
    return true;
  for (const c10::Argument &parameter : schema.arguments())
    if (has_any_of(parameter.type()->annotation_str(), {"str"}) &&
        (parameter.name().rfind('_', 0) == 0 || has_any_of(name, {"file", "save", "load"}) ||
         has_any_of(parameter.name(), {"file", "path", "dir", "folder", "url", "uri", "host",
                                       "address", "src", "source", "dest", "group_name"})))
      return true;
  return false;
}

} // namespace atb::program
