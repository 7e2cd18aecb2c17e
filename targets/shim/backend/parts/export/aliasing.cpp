#include "aliasing.h"

#include "operators.h"

#include <torch/csrc/utils/schema_info.h>

#include <numeric>

namespace atb::program {
namespace {

// These composite operators may hand an argument back, or a view of it, and their schemas do not
// say.
bool may_return_argument(const Node &node) {
  for (const char *part :
       {"dropout", "type_as", "atleast_", "broadcast_tensors", "meshgrid", "einsum", "unsafe_",
        "sum_to_size", "cartesian_prod", "to_dense", "dequantize", "conj_physical", "aten.data."})
    if (node.target.find(part) != std::string::npos)
      return true;
  return false;
}

bool may_write(const Operand &operand) {
  if (!operand.graph)
    return false;
  Aliasing aliasing = find_aliasing(*operand.graph);
  bool found = false;
  each_value(operand.graph->inputs, [&](size_t value) { found |= aliasing.is_written(value); });
  return found;
}

void append_values(c10::ArrayRef<Operand> operands, std::vector<size_t> &values) {
  each_value(operands, [&](size_t value) { values.push_back(value); });
}

} // namespace

bool is_builtin(const Node &node) {
  return !node.function && !node.prepared && !operator_name_of(node.target);
}

// SchemaInfo also knows the operators that write to an argument without saying so.
Effects effects_of(const Node &node) {
  Effects effects;
  if (is_builtin(node)) {
    append_values(node.arguments, effects.aliased);
    if (std::any_of(node.arguments.begin(), node.arguments.end(), may_write))
      effects.written = effects.aliased;
  } else if (node.op) {
    torch::utils::SchemaInfo info(node.op->schema());
    for (const Operand &argument : node.arguments)
      if (argument.constant.isBool())
        info.addArgumentValue(argument.name, argument.constant);
    for (size_t i = 0; i < node.arguments.size(); i++) {
      if (node.arguments[i].kind == Operand::kConstant)
        continue;
      if (info.is_mutable({c10::SchemaArgType::input, i}))
        append_values(node.arguments[i], effects.written);
      if (node.op->schema().arguments()[i].alias_info() || may_return_argument(node))
        append_values(node.arguments[i], effects.aliased);
    }
  }
  return effects;
}

Aliasing find_aliasing(const Graph &graph) {
  size_t count = graph.values.size();
  Aliasing found{std::vector<size_t>(count), std::vector<int64_t>(count, -1)};
  std::iota(found.groups.begin(), found.groups.end(), 0);
  auto root = [&parents = found.groups](size_t value) {
    while (parents[value] != value)
      value = parents[value] = parents[parents[value]];
    return value;
  };
  std::vector<std::pair<size_t, int64_t>> writes;
  for (const Node &node : graph.nodes) {
    Effects effects = effects_of(node);
    for (size_t source : effects.aliased)
      each_value(node.results, [&](size_t result) { found.groups[root(result)] = root(source); });
    for (size_t value : effects.written)
      writes.emplace_back(value, &node - graph.nodes.data());
  }
  for (const auto &[value, node] : writes)
    found.last_writers[root(value)] = node;
  for (size_t value = 0; value < count; value++) {
    found.groups[value] = root(value);
    found.last_writers[value] = found.last_writers[found.groups[value]];
  }
  return found;
}

} // namespace atb::program
