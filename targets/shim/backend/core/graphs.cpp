#include "graphs.h"

#include "../versions.h"
#include "errors.h"

#include <ATen/SequenceNumber.h>
// A backend that is one unit needs this header, which does not compile after the next one.
#include <ATen/functorch/BatchedTensorImpl.h>
#include <torch/csrc/autograd/functions/accumulate_grad.h>

#include <cstring>
#include <unordered_set>

namespace atb {
namespace {

using GraphNode = torch::autograd::Node;

// The number after the last that any thread has given out.
std::atomic<uint64_t> next_node_number{0};

void publish_node_number(uint64_t next) {
  for (uint64_t seen = next_node_number.load();
       seen < next && !next_node_number.compare_exchange_weak(seen, next);) {
  }
}

GraphNode *node_of(const at::Tensor &tensor) {
  return torch::autograd::impl::grad_fn_unsafe(tensor);
}

// Goes on from each node for which `visit` returns true.
template <class Visit> void walk_graph(GraphNode *root, Visit visit) {
  c10::SmallVector<GraphNode *, 16> ahead{root};
  while (!ahead.empty())
    if (GraphNode *node = ahead.pop_back_val(); node && visit(*node))
      for (const torch::autograd::Edge &edge : node->next_edges())
        ahead.push_back(edge.function.get());
}

template <class OnNode, class OnLeaf>
void each_node_and_leaf(at::TensorList roots, OnNode on_node, OnLeaf on_leaf) {
  std::unordered_set<const GraphNode *> seen;
  for (const at::Tensor &root : roots) {
    if (!node_of(root))
      on_leaf(root);
    walk_graph(node_of(root), [&](GraphNode &node) {
      if (!seen.insert(&node).second)
        return false;
      on_node(node);
      if (auto *leaf = dynamic_cast<torch::autograd::AccumulateGrad *>(&node))
        on_leaf(leaf->variable);
      return true;
    });
  }
}

// No header has this class. The test of extensions on each release fails if it is renamed.
bool stands_for_no_gradient(const GraphNode &node) {
  return strstr(typeid(node).name(), "WarnNotImplemented");
}

class GradientRefusal : public torch::autograd::FunctionPreHook {
public:
  explicit GradientRefusal(std::string what) : what_(std::move(what)) {}

  torch::autograd::variable_list operator()(const torch::autograd::variable_list &) override {
    fail(ATB_KIND_NOT_IMPLEMENTED,
         what_ + " has no gradient. Make it the forward of apply_function, and give the gradient "
                 "there; or detach its inputs");
  }

private:
  std::string what_;
};

// A call keeps one offset throughout, so that its callbacks' nodes fall in place among its own.
void choose_node_offset(Thread &thread) {
  if (std::exchange(thread.has_node_offset, true))
    return;
  uint64_t next = next_node_number.load(), own = thread.nodes_seen + thread.node_offset;
  thread.node_offset += next > own ? next - own : 0;
}

// True if the node had no number of ours yet.
template <class Node>
auto renumber(Node &node, uint64_t offset, int) -> decltype(node.set_sequence_nr(0), true) {
  // The profiler pairs forward with backward by the low 48 bits. An accumulator has every bit set.
  constexpr uint64_t kRenumbered = uint64_t{1} << 62;
  if (node.sequence_nr() & kRenumbered)
    return false;
  node.set_sequence_nr((node.sequence_nr() + offset) | kRenumbered);
  return true;
}

// libtorch 2.1 has no setter, and its number is a constant member.
template <class Node> bool renumber(Node &node, uint64_t offset, long) {
  struct Numbered : Node {
    static uint64_t &number_of(Node &of) {
      return const_cast<uint64_t &>(of.*(&Numbered::sequence_nr_));
    }
  };
  struct Settable {
    uint64_t &number;
    uint64_t sequence_nr() const { return number; }
    void set_sequence_nr(uint64_t to) { number = to; }
  } settable{Numbered::number_of(node)};
  return renumber(settable, offset, 0);
}

} // namespace

[[gnu::noinline]] void number_new_nodes(Thread &thread, const at::Tensor &tensor) {
  GraphNode *root = node_of(tensor);
  if (!root)
    return;
  choose_node_offset(thread);
  walk_graph(root, [&](GraphNode &node) {
    if (!renumber(node, thread.node_offset, 0))
      return false;
    if (thread.call_flags & kRanForeignCode && stands_for_no_gradient(node))
      node.add_pre_hook(std::make_unique<GradientRefusal>("an operator of an extension"));
    return true;
  });
  thread.nodes_seen = at::sequence_number::peek();
  publish_node_number(thread.nodes_seen + thread.node_offset);
}

void list_graph_keys(at::TensorList roots, ClaimKeys &keys) {
  each_node_and_leaf(
      roots, [&](const GraphNode &node) { keys.add(&node); },
      [&](const at::Tensor &leaf) { keys.add(leaf.unsafeGetTensorImpl()).add_gradient(leaf); });
}

std::vector<at::Tensor> leaves_of(at::TensorList roots) {
  std::vector<at::Tensor> leaves;
  each_node_and_leaf(
      roots, [](const GraphNode &) {}, [&](const at::Tensor &leaf) { leaves.push_back(leaf); });
  return leaves;
}

bool lacks_gradient(const at::Tensor &result) {
  const GraphNode *node = node_of(result);
  return node && stands_for_no_gradient(*node);
}

void refuse_gradient(const at::Tensor &tensor, const std::string &operator_name) {
  if (const auto &node = tensor.grad_fn())
    node->add_pre_hook(std::make_unique<GradientRefusal>(operator_name));
}

} // namespace atb
