// Lets elementwise nodes write their result over an argument that is no longer needed.
#include "../../../core/boxed.h"
#include "kernel.h"
#include "matching.h"
#include "passes.h"

#include <ATen/ExpandUtils.h>

namespace atb::program::optimizing {
namespace {

class InPlace : public Prepared {
public:
  explicit InPlace(const Node &node)
      : otherwise_(node.run), op_(find_operator(in_place_name(name_of(node)))) {}

  // The frame has dropped the argument if this is its last use, so the counts tell the rest.
  void run(const Node &node, const Frame &frame, Stack &stack) const override {
    const Tensor &target = stack[0].toTensor();
    bool fits = is_only_holder(target) && target.is_non_overlapping_and_dense();
    for (size_t i = 1; fits && i < stack.size(); i++)
      fits = stack[i].isTensor() ? at::is_expandable_to(stack[i].toTensor().sizes(), target.sizes())
                                 : node.arguments[i].kind == Operand::kConstant;
    if (fits)
      op_.callBoxed(stack);
    else
      otherwise_(node, frame, stack);
  }

private:
  decltype(Node::run) otherwise_;
  c10::OperatorHandle op_;
};

} // namespace

bool is_only_holder(const Tensor &tensor) {
  return tensor.use_count() == 1 && tensor.has_storage() && tensor.storage().use_count() == 1;
}

void work_in_place(Node &node) {
  node.prepared = std::make_shared<InPlace>(node);
  node.run = run_prepared;
}

size_t reuse_buffers(Editor &editor) {
  std::set<size_t> spare; // by the result of the node that reads it last
  for (const Node &node : editor.draft.graph.nodes)
    if (is_elementwise(name_of(node)) && node.results.size() == 1 &&
        node.arguments[0].kind == Operand::kValue &&
        std::count(node.last_reads.begin(), node.last_reads.end(), node.arguments[0].value))
      each_value(node.results, [&](size_t value) { spare.insert(value); });
  return editor.rewrite([&](Node &node) {
    if (node.results.size() != 1 || node.results[0].kind != Operand::kValue ||
        !spare.count(node.results[0].value))
      return false;
    Optional<Fact> before = editor.fact(node.arguments[0]), after = editor.fact(node.results[0]);
    if (!before || !after || !c10::isFloatingType(after->dtype) || before->dtype != after->dtype ||
        before->sizes != after->sizes || before->device != after->device)
      return false;
    work_in_place(node);
    return editor.become(std::move(node));
  });
}

} // namespace atb::program::optimizing
