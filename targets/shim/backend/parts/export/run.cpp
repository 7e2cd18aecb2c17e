// The interpreter.
#include "graph.h"

namespace atb::program {
namespace {

IValue value_of(const Operand &operand, const Frame &frame) {
  switch (operand.kind) {
  case Operand::kValue:
    return frame.values[operand.value];
  case Operand::kDevice:
    return frame.device;
  case Operand::kList: {
    c10::impl::GenericList list(c10::AnyType::get());
    list.reserve(operand.items.size());
    for (const Operand &item : operand.items)
      list.push_back(value_of(item, frame));
    return list;
  }
  default:
    return operand.constant;
  }
}

void store_all(const std::vector<Operand> &places, c10::ArrayRef<IValue> values, Frame &frame) {
  if (places.size() != values.size())
    fail(ATB_KIND_RUNTIME,
         c10::str("there are ", values.size(), " values where the model expects ", places.size()));
  for (size_t i = 0; i < places.size(); i++)
    if (places[i].kind == Operand::kValue)
      frame.values[places[i].value] = values[i];
    else if (places[i].kind == Operand::kList)
      store_all(places[i].items, values[i].toListRef(), frame);
}

// A node with no schema may have its results listed together.
void store_results(const Node &node, const Stack &stack, Frame &frame) {
  const std::vector<Operand> &places = node.results;
  if (places.empty() || (places.size() == 1 && places[0].is_none()))
    return;
  bool are_listed = places.size() == 1 && places[0].kind == Operand::kList &&
                    !(stack.size() == 1 && stack[0].isList());
  store_all(are_listed ? places[0].items : places, stack, frame);
}

} // namespace

void run_node(const Node &node, Frame &frame, Stack &stack) try {
  for (const Operand &argument : node.arguments)
    stack.push_back(value_of(argument, frame));
  for (size_t value : node.last_reads)
    frame.values[value] = IValue();
  node.run(node, frame, stack);
  store_results(node, stack, frame);
  stack.clear();
  for (size_t value : node.unread_results)
    frame.values[value] = IValue();
} catch (...) {
  note_error_place([&] { return describe_node(node); });
  throw;
}

Stack run_graph(const Graph &graph, c10::Device device, Stack inputs, Watcher watch) {
  Frame frame{device, Stack(graph.values.size())};
  Stack stack = std::move(inputs);
  store_all(graph.inputs, stack, frame);
  stack.clear();
  auto show = [&](const std::vector<Operand> &operands) {
    if (watch)
      each_value(operands, [&](size_t value) { watch(value, frame.values[value]); });
  };
  show(graph.inputs);
  for (const Node &node : graph.nodes) {
    run_node(node, frame, stack);
    show(node.results);
  }
  for (const Operand &output : graph.outputs)
    stack.push_back(value_of(output, frame));
  return stack;
}

std::string describe_node(const Node &node) {
  std::string text = "the node '" + node.name + "'";
  if (!node.layer.empty())
    text += " of the layer '" + node.layer + "'";
  if (!node.layer_class.empty())
    text += (node.layer.empty() ? " of " : ", of class ") + node.layer_class;
  return text;
}

} // namespace atb::program
