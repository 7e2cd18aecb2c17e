// Joins linear layers that read the same input, such as attention's queries, keys and values.
#include "kernel.h"
#include "matching.h"
#include "passes.h"

#include <ATen/ops/cat.h>

namespace atb::program::optimizing {
namespace {

// The joined result lives until its last part is read, so more would hold much memory for long.
constexpr size_t kMostJoined = 4;

using Group = std::vector<Node>;

// By their input. A layer that can take over the node after it gains more from that.
std::map<size_t, Group> find_groups(const Editor &editor) {
  std::set<size_t> fusable;
  for (const Node &node : editor.draft.graph.nodes)
    if (activation_of(node) || calls(node, "add.Tensor mul.Tensor"))
      each_value(node.arguments, [&](size_t value) { fusable.insert(value); });
  WeightUses weights(editor);
  std::map<size_t, Group> groups;
  for (const Node &node : editor.draft.graph.nodes)
    if (calls(node, "linear") && has_weights(editor, node) &&
        node.arguments[0].kind == Operand::kValue && !editor.is_written(node.arguments[0]) &&
        !editor.is_pinned(node.results[0]) && !fusable.count(node.results[0].value) &&
        weights.is_single(floats_in(node.arguments[1])))
      groups[node.arguments[0].value].push_back(node);
  return groups;
}

void add_joined(Editor &editor, const Group &group, Fact fact) {
  std::vector<Tensor> weights, biases;
  std::vector<int64_t> widths;
  Operand results{Operand::kList};
  bool has_bias = false;
  for (const Node &layer : group) {
    const Tensor &weight = weights.emplace_back(floats_in(layer.arguments[1]));
    Tensor bias = floats_in(layer.arguments[2]);
    has_bias |= bias.defined();
    biases.push_back(bias.defined() ? bias : weight.new_zeros({weight.size(0)}));
    widths.push_back(weight.size(0));
    results.items.push_back(layer.results[0]);
  }
  Tensor weight = at::cat(weights);
  fact.sizes.back() = weight.size(0);
  Operand joined = editor.call(
      "linear",
      {group[0].arguments[0], constant(weight), has_bias ? constant(at::cat(biases)) : Operand()},
      fact);
  Node split = editor.node_for("split_with_sizes", {joined, constant(widths), constant(-1)});
  split.results = {results};
  editor.add(std::move(split));
}

} // namespace

size_t join_projections(Editor &editor) {
  std::map<size_t, Group> groups = find_groups(editor);
  return editor.rewrite([&](Node &node) {
    auto found = calls(node, "linear") && node.results.size() == 1
                     ? groups.find(node.arguments[0].value)
                     : groups.end();
    if (found == groups.end() || found->second.size() < 2 || found->second.size() > kMostJoined)
      return false;
    const Group &group = found->second;
    auto is_this = [&](const Node &each) { return each.results[0].value == node.results[0].value; };
    if (Optional<Fact> fact = editor.fact(node.results[0]); fact && is_this(group[0]))
      add_joined(editor, group, *fact);
    return std::any_of(group.begin(), group.end(), is_this);
  });
}

} // namespace atb::program::optimizing
