// A packed convolution puts channels last, and a joined projection gives slices. Most operators
// take any layout. This puts the original one back wherever it could be noticed.
#include "matching.h"
#include "passes.h"

#include <numeric>

namespace atb::program::optimizing {
namespace {

// The dimensions from the outermost to the innermost, or nothing if the tensor has gaps or
// overlaps.
std::vector<int64_t> memory_order(const Fact &fact) {
  std::vector<int64_t> order(fact.sizes.size());
  std::iota(order.begin(), order.end(), 0);
  auto is_dense = [&] {
    int64_t expected = 1;
    for (auto each = order.rbegin(); each != order.rend(); ++each) {
      int64_t size = fact.sizes[static_cast<size_t>(*each)];
      if (size > 1 &&
          fact.strides[static_cast<size_t>(*each)] != std::exchange(expected, expected * size))
        return false;
    }
    return true;
  };
  if (!is_dense())
    std::stable_sort(order.begin(), order.end(), [&](int64_t a, int64_t b) {
      return fact.strides[static_cast<size_t>(a)] > fact.strides[static_cast<size_t>(b)];
    });
  return is_dense() ? order : std::vector<int64_t>();
}

void add_restoring(Editor &editor, Operand source, const std::vector<int64_t> &order,
                   size_t result) {
  Node last = editor.node_for("contiguous", {source});
  if (!std::is_sorted(order.begin(), order.end())) {
    std::vector<int64_t> inverse(order.size());
    for (size_t i = 0; i < order.size(); i++)
      inverse[static_cast<size_t>(order[i])] = static_cast<int64_t>(i);
    source = editor.call("contiguous", {editor.call("permute", {source, constant(order)})});
    last = editor.node_for("permute", {source, constant(inverse)});
  }
  last.results = {value_at(result)};
  editor.add(std::move(last));
}

} // namespace

// A view of a pinned tensor is pinned too, so it is enough to restore each where it is made.
size_t restore_layouts(Editor &editor) {
  return editor.rewrite([&](Node &node) {
    if (calls(node, "view _unsafe_view view_as") && node.results.size() == 1 &&
        !editor.is_pinned(node.results[0]))
      return editor.become(calls(node, "view_as") ? "reshape_as" : "reshape", node.arguments);
    if (!is_pure(node) || !effects_of(node).aliased.empty())
      return false;
    std::vector<std::tuple<Operand, std::vector<int64_t>, size_t>> restored;
    each_value(node.results, [&](size_t &value) {
      Optional<Fact> fact = editor.fact(value_at(value));
      std::vector<int64_t> order =
          fact && editor.is_pinned(value_at(value)) ? memory_order(*fact) : std::vector<int64_t>();
      if (order.size() > 1) {
        Operand source = editor.new_value(fact);
        restored.emplace_back(source, order, std::exchange(value, source.value));
      }
    });
    editor.add(node);
    for (const auto &[source, order, result] : restored)
      add_restoring(editor, source, order, result);
    return true;
  });
}

} // namespace atb::program::optimizing
