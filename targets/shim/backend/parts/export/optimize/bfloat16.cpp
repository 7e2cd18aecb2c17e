// Keeps results in bfloat16 from one layer to the next, where only simple steps lie between.
// Norms, softmax, attention and whatever else needs the range or the digits stay in float32.
#include "kernel.h"
#include "matching.h"
#include "passes.h"

namespace atb::program::optimizing {
namespace {

bool multiplies_in_bfloat16(const Node &node) {
  const Kernel *kernel = kernel_of(&node);
  return kernel && !kernel->uses(Kernel::kWidened) &&
         node.arguments[Kernel::kWeight].constant.toTensor().scalar_type() == at::kBFloat16;
}

bool is_simple(const Node &node) {
  return activation_of(node) ||
         calls(node, "add.Tensor mul.Tensor cat max_pool2d max_pool3d avg_pool2d "
                     "upsample_nearest2d.vec view reshape flatten.using_ints permute transpose.int "
                     "contiguous");
}

} // namespace

// Each result is also converted back, and that is dropped if nothing reads it.
size_t stay_in_bfloat16(Editor &editor) {
  std::map<size_t, size_t> narrow, converted;
  auto narrowed = [&](const Operand &operand) {
    Optional<Fact> fact = editor.fact(operand);
    if (fact)
      fact->dtype = at::kBFloat16;
    return fact;
  };
  auto has_narrow_inputs = [&](const Node &node) {
    size_t tensors = 0, ready = 0;
    each_value(node.arguments, [&](size_t value) {
      tensors += editor.fact(value_at(value)).has_value();
      ready += narrow.count(value);
    });
    each_constant(node.arguments, [&](const IValue &value) {
      tensors += value.isTensor() && !number_in(constant(value));
    });
    return ready && ready == tensors;
  };
  return editor.rewrite([&](Node &node) {
    Optional<Fact> fact =
        node.results.size() == 1 ? editor.fact(node.results[0]) : Optional<Fact>();
    if (!fact || fact->dtype != at::kFloat)
      return false;
    Operand result = node.results[0];
    if (multiplies_in_bfloat16(node)) {
      if (Operand &input = node.arguments[0];
          input.kind != Operand::kValue || !narrow.count(input.value)) {
        bool is_steady = input.kind == Operand::kValue && !editor.is_written(input);
        size_t source = input.value;
        input = is_steady && converted.count(source)
                    ? value_at(converted[source])
                    : editor.call("_to_copy", {input, constant(at::kBFloat16)}, narrowed(input));
        if (is_steady)
          converted[source] = input.value;
      }
    } else if (!is_simple(node) || editor.is_pinned(result) || !has_narrow_inputs(node)) {
      return false;
    }
    each_value(node.arguments,
               [&](size_t &value) { value = narrow.count(value) ? narrow[value] : value; });
    Operand twin = editor.add_with_new_result(node, narrowed(result));
    if (!editor.is_written(result))
      narrow[result.value] = twin.value;
    return editor.become("_to_copy", {twin, constant(at::kFloat)});
  });
}

} // namespace atb::program::optimizing
