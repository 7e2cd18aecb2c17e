// The nodes that call an operator or a method in some special way, and the steps of vmap.
#include "../../core/draws.h"
#include "../../core/matching.h"
#include "../../core/wrapped.h"
#include "../../functions/source.h"
#include "link.h"
#include "operators.h"

#include <ATen/core/class_type.h>
#include <ATen/core/function.h>
#include <ATen/functorch/BatchedTensorImpl.h>
#include <ATen/functorch/DynamicLayer.h>

#include <map>

namespace atb::program {
namespace {

using Keywords = std::map<std::string, IValue>;

Dict<std::string, IValue> arguments_from(const Node &node, const Stack &stack, size_t first) {
  Dict<std::string, IValue> arguments;
  for (size_t i = first; i < stack.size(); i++)
    arguments.emplace_back(node.arguments[i].name, stack[i]);
  return arguments;
}

// Python gives None for no results.
Stack at_least_one(Stack results) {
  results.resize(std::max<size_t>(results.size(), 1));
  return results;
}

// A view's offset and strides count from its storage, so all of that is copied.
IValue copy_with_strides(const IValue &value) {
  if (value.isList()) {
    c10::impl::GenericList copies(c10::AnyType::get());
    for (const IValue &item : value.toListRef())
      copies.push_back(copy_with_strides(item));
    return copies;
  }
  if (!value.isTensor())
    return value;
  const Tensor &tensor = value.toTensor();
  auto elements = static_cast<int64_t>(tensor.storage().nbytes() / tensor.itemsize());
  return tensor.as_strided({elements}, {1}, 0)
      .clone()
      .as_strided(tensor.sizes(), tensor.strides(), tensor.storage_offset());
}

// A decomposed program has an operator write to copies, which it then returns after the results.
void call_on_copies(const Node &node, const Frame &, Stack &stack) {
  auto arguments = arguments_from(node, stack, 1);
  Stack copies;
  for (const c10::Argument &parameter : node.op->schema().arguments())
    for (auto &[name, value] : arguments)
      if (is_written(parameter) && name == parameter.name())
        copies.push_back(value = copy_with_strides(value));
  stack = at_least_one(call_by_name(*node.op, arguments));
  stack.insert(stack.end(), copies.begin(), copies.end());
}

// The keywords that start with the prefix describe one view of one of the bases.
IValue view_of_base(const Keywords &given, const std::string &prefix, c10::ArrayRef<IValue> bases) {
  auto part = [&](const char *name) -> const IValue & { return given.at(prefix + name); };
  auto sizes = [&](const char *name) {
    std::vector<int64_t> numbers;
    for (const IValue &item : part(name).toListRef())
      numbers.push_back(item.toInt());
    return numbers;
  };
  if (part("_base_index").isNone())
    return {};
  const Tensor &base = bases.at(static_cast<size_t>(part("_base_index").toInt())).toTensor();
  if (given.count(prefix + "_storage_offset"))
    return base.as_strided(sizes("_size"), sizes("_stride"), part("_storage_offset").toInt());
  if (given.count(prefix + "_slice_dim"))
    return base.slice(part("_slice_dim").toInt(), part("_slice_start").toInt(),
                      part("_slice_end").toInt());
  return base;
}

// The same, where several of the written arguments may be views of one tensor.
void call_on_views_of_copies(const Node &node, const Frame &, Stack &stack) {
  auto listed = arguments_from(node, stack, 1);
  Keywords given(listed.begin(), listed.end());
  Stack bases = copy_with_strides(given.at("_all_bases")).toListRef().vec();
  Dict<std::string, IValue> arguments;
  for (const c10::Argument &parameter : node.op->schema().arguments()) {
    std::string prefix = "_" + parameter.name();
    if (!is_written(parameter)) {
      if (given.count(parameter.name()))
        arguments.emplace_back(parameter.name(), given[parameter.name()]);
    } else if (!given.count(prefix + "_length")) {
      arguments.emplace_back(parameter.name(), view_of_base(given, prefix, bases));
    } else {
      const IValue &length = given[prefix + "_length"];
      c10::impl::GenericList views(c10::AnyType::get());
      for (int64_t i = 0; !length.isNone() && i < length.toInt(); i++)
        views.push_back(view_of_base(given, c10::str(prefix, "_", i), bases));
      arguments.emplace_back(parameter.name(), length.isNone() ? IValue() : views);
    }
  }
  stack = at_least_one(call_by_name(*node.op, arguments));
  stack.insert(stack.end(), bases.begin(), bases.end());
}

// The object is at `first`, and the method's name follows it.
Stack call_method(const Stack &stack, size_t first) {
  const IValue &object = stack.at(first);
  const std::string &name = stack.at(first + 1).toStringRef();
  torch::jit::Function &method = object.toObjectRef().type()->getMethod(name);
  const auto &parameters = method.getSchema().arguments();
  if (stack.size() - first - 1 != parameters.size())
    refuse_content("the method '", name, "' takes ", parameters.size() - 1, " arguments");
  Stack arguments{object};
  for (size_t i = 1; i < parameters.size(); i++)
    arguments.push_back(converted(stack[first + 1 + i], parameters[i]));
  ForeignCode guard;
  Drawing drawing;
  IValue result = method(std::move(arguments));
  return result.isTuple() ? result.toTupleRef().elements().vec() : Stack{result};
}

void call_torchbind(const Node &, const Frame &, Stack &stack) {
  stack = call_method(stack, 0);
}

// The token only keeps a compiler from reordering such calls.
void call_with_token(const Node &node, const Frame &, Stack &stack) {
  IValue token = stack[0];
  stack = node.op ? at_least_one(call_by_name(*node.op, arguments_from(node, stack, 2)))
                  : call_method(stack, 2);
  stack.insert(stack.begin(), token);
}

// It computes in a dtype that holds both its arguments and its result.
void call_in_dtype(const Node &node, const Frame &, Stack &stack) {
  if (!is_member<at::ScalarType>(stack[1].toInt()))
    refuse_content(no_member(stack[1].toInt()));
  at::ScalarType wanted = stack[1].toScalarType(), common = wanted;
  auto arguments = arguments_from(node, stack, 2);
  for (const auto &[name, value] : arguments)
    if (value.isTensor())
      common = c10::promoteTypes(common, value.toTensor().scalar_type());
    else if (value.isDouble() && !c10::isFloatingType(common))
      common = at::kFloat;
  for (auto &[name, value] : arguments)
    value = value.isTensor() ? value.toTensor().to(common) : value;
  stack = {call_by_name(*node.op, arguments).at(0).toTensor().to(wanted)};
}

void begin_vmap(const Node &, const Frame &, Stack &stack) {
  using namespace at::functorch;
  const std::string &word = stack[1].toStringRef();
  RandomnessType randomness = word == "same"        ? RandomnessType::Same
                              : word == "different" ? RandomnessType::Different
                                                    : RandomnessType::Error;
  stack = {initAndPushDynamicLayer(TransformType::Vmap, stack[0].toInt(), randomness)};
}

void end_vmap(const Node &, const Frame &, Stack &stack) {
  if (!at::functorch::maybeCurrentDynamicLayer())
    refuse_content("no vmap has begun");
  stack = {at::functorch::popDynamicLayerAndDeleteMetadata().layerId()};
}

void add_batch_dim(const Node &, const Frame &, Stack &stack) {
  stack = {at::functorch::addBatchDim(stack[0].toTensor(), stack[1].toInt(), stack[2].toInt())};
}

void remove_batch_dim(const Node &, const Frame &, Stack &stack) {
  stack = {
      without_batch(stack[0].toTensor(), stack[1].toInt(), stack[2].toInt(), stack[3].toInt())};
}

void do_nothing(const Node &, const Frame &, Stack &stack) {
  stack = {IValue()};
}

constexpr Builtin kWrappers[] = {
    {"auto_functionalized", "o", call_on_copies},
    {"auto_functionalized_v2", "o", call_on_views_of_copies},
    {"with_effects", ".o", call_with_token},
    {"call_torchbind", "..", call_torchbind},
    {"out_dtype", "o.", call_in_dtype},
    {"_vmap_increment_nesting", "..", begin_vmap},
    {"_vmap_decrement_nesting", "", end_vmap},
    {"_add_batch_dim", "...", add_batch_dim},
    {"_remove_batch_dim", "....", remove_batch_dim},
    {"lazy_load_decompositions", "", do_nothing},
};

} // namespace

at::ArrayRef<Builtin> wrapper_builtins() {
  return kWrappers;
}

VmapGuard::VmapGuard() : depth_(at::functorch::getDynamicLayerStack().size()) {}

VmapGuard::~VmapGuard() {
  while (at::functorch::getDynamicLayerStack().size() > depth_)
    at::functorch::popDynamicLayerAndDeleteMetadata();
}

} // namespace atb::program
