#include "matching.h"

namespace atb::program::optimizing {
namespace {

constexpr std::string_view kAten = "torch.ops.aten.", kDefault = ".default";

bool is_among(std::string_view name, std::string_view names) {
  for (size_t end = 0; !name.empty() && !names.empty();
       names.remove_prefix(std::min(end + 1, names.size()))) {
    end = std::min(names.find(' '), names.size());
    if (names.substr(0, end) == name)
      return true;
  }
  return false;
}

} // namespace

bool is_aten(const Node &node) {
  return node.target.compare(0, kAten.size(), kAten) == 0;
}

std::string name_of(const Node &node) {
  std::string name = is_aten(node) ? node.target.substr(kAten.size()) : "";
  return name.substr(0, name.find(kDefault));
}

std::string in_place_name(std::string name) {
  name.insert(std::min(name.find('.'), name.size()), "_");
  return name;
}

bool calls(const Node &node, std::string_view names) {
  return is_among(name_of(node), names);
}

bool is_elementwise(const std::string &name) {
  return is_among(name, "add.Tensor add.Scalar sub.Tensor sub.Scalar mul.Tensor mul.Scalar "
                        "div.Tensor div.Scalar neg exp sqrt rsqrt erf sin cos clamp clamp_min relu "
                        "relu6 leaky_relu hardtanh hardsigmoid hardswish elu gelu silu mish "
                        "sigmoid tanh");
}

bool may_draw_numbers(const Node &node) {
  auto turns_it_off = [](const Operand &argument) {
    return (argument.name == "train" || argument.name == "dropout_p") && number_in(argument) == 0.0;
  };
  return node.op && node.op->hasTag(at::Tag::nondeterministic_seeded) &&
         std::none_of(node.arguments.begin(), node.arguments.end(), turns_it_off);
}

bool is_pure(const Node &node) {
  if (node.function || node.prepared)
    return true;
  return is_aten(node) && node.op && !node.op->schema().returns().empty() &&
         !node.op->schema().is_mutable() && !may_draw_numbers(node) &&
         effects_of(node).written.empty();
}

Optional<double> number_in(const Operand &operand) {
  const IValue &value = operand.constant;
  if (operand.kind == Operand::kConstant && value.isScalar() && !value.isComplexDouble())
    return value.toScalar().toDouble();
  Optional<Fact> fact = fact_of(value);
  if (fact && !fact->rank() && fact->device.is_cpu() && !c10::isComplexType(fact->dtype))
    return value.toTensor().item<double>();
  return {};
}

Tensor floats_in(const Operand &operand) {
  Optional<Fact> fact = fact_of(operand.constant);
  bool fits = fact && c10::isFloatingType(fact->dtype) && c10::elementSize(fact->dtype) > 1;
  return fits ? operand.constant.toTensor() : Tensor();
}

bool has_weights(const Editor &editor, const Node &node) {
  if (!calls(node, "linear convolution") ||
      !std::all_of(node.arguments.begin() + 1, node.arguments.end(),
                   [](const Operand &each) { return each.kind == Operand::kConstant; }))
    return false;
  Optional<Fact> input = editor.fact(node.arguments[0]);
  Tensor weight = floats_in(node.arguments[1]), bias = floats_in(node.arguments[2]);
  if (!input || !weight.defined() || !weight.numel() || weight.scalar_type() != input->dtype ||
      node.results.size() != 1 || !editor.fact(node.results[0]))
    return false;
  bool is_usual = calls(node, "linear")
                      ? weight.dim() == 2
                      : weight.dim() == input->rank() && !node.arguments[6].constant.toBool();
  return is_usual && (node.arguments[2].is_none() ||
                      (bias.defined() && bias.sizes() == weight.sizes().slice(0, 1) &&
                       bias.scalar_type() == input->dtype));
}

Place place_of(const Tensor &tensor) {
  return {tensor.const_data_ptr(), tensor.scalar_type(), tensor.sizes().vec(),
          tensor.strides().vec()};
}

WeightUses::WeightUses(const Editor &editor) {
  auto note_other = [&](const IValue &value) { others_.insert(storage_of(value)); };
  each_constant(editor.draft.graph.outputs, note_other);
  for (const Node &node : editor.draft.graph.nodes) {
    c10::ArrayRef<Operand> rest = node.arguments;
    if (has_weights(editor, node)) {
      const Tensor &weight = node.arguments[1].constant.toTensor();
      bytes += layers_[place_of(weight)]++ ? 0 : weight.nbytes();
      rest = rest.slice(2);
    } else if (calls(node, "embedding") && floats_in(node.arguments[0]).defined()) {
      tables_.insert(place_of(node.arguments[0].constant.toTensor()));
      rest = rest.slice(1);
    }
    each_constant(rest, note_other);
  }
}

size_t WeightUses::layers(const Tensor &weight) const {
  auto found = layers_.find(place_of(weight));
  return found == layers_.end() || others_.count(storage_of(weight)) ? 0 : found->second;
}

} // namespace atb::program::optimizing
