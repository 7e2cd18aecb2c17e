// Has a layer's kernel take over the addition, the product or the activation that follows it.
#include "kernel.h"
#include "matching.h"
#include "passes.h"

namespace atb::program::optimizing {
namespace {

// Tells whether its arguments are free of NaN, and so small that no layer will overflow on them.
class BoundsCheck : public Prepared {
public:
  void run(const Node &, const Frame &, Stack &stack) const override {
    constexpr double kBound = 1e12;
    stack = {std::all_of(stack.begin(), stack.end(), [](const IValue &value) {
      const Tensor &tensor = value.toTensor();
      return tensor.numel() && tensor.amax().item<double>() < kBound &&
             tensor.amin().item<double>() > -kBound;
    })};
  }
};

const Node *fusable_layer(const Editor &editor, const Operand &operand) {
  const Node *layer = editor.sole_producer(operand);
  const Kernel *kernel = kernel_of(layer);
  return kernel && kernel->uses(Kernel::kOneDnn) && !kernel->activation_node ? layer : nullptr;
}

// After an addition, oneDNN has only a convolution's relu.
bool fuse_activation(Editor &editor, const Node &node, const Activation &activation) {
  const Node *layer = fusable_layer(editor, node.arguments[0]);
  if (!layer)
    return false;
  Kernel kernel = *kernel_of(layer);
  if (!kernel.combination.empty() && !(kernel.convolution && activation.name == "relu"))
    return false;
  kernel.activation = activation;
  kernel.activation_node = node;
  work_in_place(*kernel.activation_node);
  Node fused = *layer;
  kernel.install(fused);
  return editor.become(std::move(fused));
}

bool fuse_combination(Editor &editor, const Node &node, size_t side) {
  const Node *layer = fusable_layer(editor, node.arguments[side]);
  Optional<Fact> own = editor.fact(node.arguments[side]),
                 other = editor.fact(node.arguments[1 - side]);
  if (!layer || !own || !other || own->dtype != other->dtype || own->sizes != other->sizes)
    return false;
  Kernel kernel = *kernel_of(layer);
  bool adds = calls(node, "add.Tensor");
  if (!kernel.combination.empty() || (adds && number_in(node.arguments[2]) != 1.0) ||
      (kernel.convolution && (!adds || kernel.convolution->groups != 1)))
    return false;
  kernel.combination = adds ? "add" : "mul";
  Node fused = *layer;
  fused.arguments[Kernel::kOther] = node.arguments[1 - side];
  kernel.install(fused);
  return editor.become(std::move(fused));
}

} // namespace

size_t fuse_into_kernels(Editor &editor) {
  return editor.rewrite([&](Node &node) {
    if (Optional<Activation> activation = activation_of(node))
      return fuse_activation(editor, node, *activation);
    return calls(node, "add.Tensor mul.Tensor") && node.results.size() == 1 &&
           (fuse_combination(editor, node, 0) || fuse_combination(editor, node, 1));
  });
}

// oneDNN's relu would hide a NaN, so a kernel uses it only where none can arise. One check at the
// start of a chain of convolutions serves them all. If it fails, they apply PyTorch's relu.
size_t guard_clamping_kernels(Editor &editor) {
  std::map<size_t, size_t> checks; // for each value, the one that covers it
  return editor.rewrite([&](Node &node) {
    const Kernel *kernel = kernel_of(&node);
    bool is_convolution = kernel && kernel->convolution;
    if (!is_convolution && !activation_of(node) &&
        !calls(node, "add.Tensor mul.Tensor cat max_pool2d max_pool3d avg_pool2d "
                     "adaptive_avg_pool2d _to_copy"))
      return false;
    std::vector<Operand> inputs;
    std::set<size_t> covering;
    bool is_covered = true;
    each_value(node.arguments, [&](size_t value) {
      inputs.push_back(value_at(value));
      is_covered &= checks.count(value) != 0;
      if (is_covered)
        covering.insert(checks[value]);
    });
    each_constant(node.arguments, [&](const IValue &value) {
      is_covered &=
          is_convolution ? node.arguments[Kernel::kOther].constant.isNone() : !value.isTensor();
    });
    bool clamps = is_convolution && kernel->activation.loses_nan;
    if (!is_covered || covering.size() != 1) {
      if (!clamps)
        return false;
      Node check{
          node.name, "is_bounded", node.layer, node.layer_class, {node.arguments[Kernel::kInput]},
          {},        run_prepared};
      if (!node.arguments[Kernel::kOther].is_none())
        check.arguments.push_back(node.arguments[Kernel::kOther]);
      check.prepared = std::make_shared<BoundsCheck>();
      covering = {editor.add_with_new_result(std::move(check), {}).value};
    }
    inputs.insert(inputs.end(), node.results.begin(), node.results.end());
    for (const Operand &each : inputs)
      if (each.kind == Operand::kValue && !editor.is_written(each))
        checks[each.value] = *covering.begin();
    if (clamps)
      node.arguments[Kernel::kIsBounded] = value_at(*covering.begin());
    return clamps && editor.become(std::move(node));
  });
}

} // namespace atb::program::optimizing
