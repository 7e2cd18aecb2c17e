// Folds a scale and a shift for each channel, such as a batch norm's, into the layer before it.
#include "matching.h"
#include "passes.h"

namespace atb::program::optimizing {
namespace {

// In double precision, with one element or one for each channel. Either may be undefined.
struct Affine {
  Tensor scale, shift;
};

Tensor doubles(const Tensor &tensor) {
  return tensor.to(at::kCPU, at::kDouble).flatten();
}

Optional<Affine> as_batch_norm(const Editor &editor, const Node &node) {
  const std::vector<Operand> &given = node.arguments;
  bool may_train = calls(node, "batch_norm");
  if (may_train ? number_in(given[5]) != 0.0 : !calls(node, "_native_batch_norm_legit_no_training"))
    return {};
  Optional<double> eps = number_in(given[may_train ? 7 : 6]);
  for (size_t i = 1; i <= 4; i++)
    if (!floats_in(given[i]).defined() && (i > 2 || !given[i].is_none()))
      return {};
  if (!eps || std::any_of(node.results.begin() + 1, node.results.end(),
                          [&](const Operand &result) { return editor.uses(result); }))
    return {};
  Tensor scale = doubles(floats_in(given[4])).add(*eps).rsqrt();
  if (!given[1].is_none())
    scale = scale.mul(doubles(floats_in(given[1])));
  Tensor shift = doubles(floats_in(given[3])).mul(scale).neg();
  return Affine{scale, given[2].is_none() ? shift : shift.add(doubles(floats_in(given[2])))};
}

// `side` is the argument that a layer made. Its channels are `from_end` dimensions before the last.
Optional<Affine> as_arithmetic(const Node &node, size_t side, const Fact &result,
                               int64_t from_end) {
  const Operand &other = node.arguments[1 - side];
  Optional<Fact> fact = fact_of(other.constant);
  if (!fact || c10::isComplexType(fact->dtype) || fact->rank() > result.rank() ||
      (node.arguments.size() > 2 && number_in(node.arguments[2]) != 1.0))
    return {};
  for (int64_t i = 0; i < fact->rank(); i++)
    if (fact->sizes[static_cast<size_t>(i)] != 1 && i != fact->rank() - 1 - from_end)
      return {};
  Tensor numbers = doubles(other.constant.toTensor());
  if (calls(node, "mul.Tensor"))
    return Affine{numbers, {}};
  if (calls(node, "add.Tensor"))
    return Affine{{}, numbers};
  if (side)
    return {};
  return calls(node, "div.Tensor") ? Affine{numbers.reciprocal(), {}} : Affine{{}, numbers.neg()};
}

bool fits(const Tensor &numbers, int64_t channels) {
  return !numbers.defined() || ((numbers.numel() == 1 || numbers.numel() == channels) &&
                                numbers.isfinite().all().item<bool>());
}

Node with_affine(Node layer, const Affine &affine) {
  Tensor weight = floats_in(layer.arguments[1]), bias = floats_in(layer.arguments[2]);
  bias = bias.defined() ? doubles(bias) : bias;
  if (affine.scale.defined()) {
    std::vector<int64_t> column(static_cast<size_t>(weight.dim()), 1);
    column[0] = -1;
    Tensor scale =
        affine.scale.to(weight.device(), c10::promoteTypes(weight.scalar_type(), at::kFloat));
    layer.arguments[1].constant = weight.mul(scale.view(column)).to(weight.scalar_type());
    bias = bias.defined() ? bias.mul(affine.scale) : bias;
  }
  if (affine.shift.defined())
    bias = bias.defined() ? bias.add(affine.shift) : affine.shift.expand({weight.size(0)});
  if (bias.defined())
    layer.arguments[2].constant = bias.to(weight.options()).contiguous();
  return layer;
}

} // namespace

// A weight that is tied would be held twice, and a scale could take a float16 out of its range.
size_t fold_scales_and_shifts(Editor &editor) {
  WeightUses weights(editor);
  std::set<size_t> rescaled;
  auto fold = [&](const Node &node, size_t side, bool is_arithmetic) {
    const Node *layer = editor.sole_producer(node.arguments[side]);
    Optional<Fact> before = editor.fact(node.arguments[side]), after = editor.fact(node.results[0]);
    if (!layer || !has_weights(editor, *layer) || !before || !after ||
        after->dtype != before->dtype || after->rank() != before->rank() ||
        after->dtype == at::kHalf || after->device.is_meta())
      return false;
    int64_t from_end = calls(layer, "linear") ? 0 : before->rank() - 2;
    Optional<Affine> affine = is_arithmetic ? as_arithmetic(node, side, *before, from_end)
                              : from_end == before->rank() - 2 ? as_batch_norm(editor, node)
                                                               : Optional<Affine>();
    Tensor weight = floats_in(layer->arguments[1]);
    bool is_own = rescaled.count(node.arguments[side].value) || weights.is_single(weight);
    if (!affine || !fits(affine->scale, weight.size(0)) || !fits(affine->shift, weight.size(0)) ||
        (affine->scale.defined() && !is_own))
      return false;
    if (is_own)
      rescaled.insert(node.results[0].value);
    return editor.become(with_affine(*layer, *affine));
  };
  return editor.rewrite([&](Node &node) {
    if (node.results.empty())
      return false;
    if (calls(node, "add.Tensor sub.Tensor mul.Tensor div.Tensor"))
      return fold(node, 0, true) || fold(node, 1, true);
    return calls(node, "batch_norm _native_batch_norm_legit_no_training") && fold(node, 0, false);
  });
}

} // namespace atb::program::optimizing
