#include "kernel.h"

#include "matching.h"
#include "passes.h"

#include <ATen/Context.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/convolution.h>
#include <ATen/ops/linear.h>

namespace atb::program::optimizing {
namespace {

// A piece of a weight that stays in the cache between being converted and being used.
constexpr int64_t kWidenedElements = 1 << 19;

Tensor call_optional(const Optional<c10::OperatorHandle> &op, Stack stack) {
  TORCH_CHECK(op, "this libtorch lacks a kernel");
  op->callBoxed(stack);
  return std::move(stack[0]).toTensor();
}

IValue numbers_of(const Activation &activation) {
  c10::List<Optional<at::Scalar>> numbers;
  for (double number : activation.numbers)
    numbers.push_back(at::Scalar(number));
  return numbers;
}

Tensor activated_linear(const Tensor &input, const Tensor &weight, const IValue &bias,
                        const Activation &activation) {
  static const auto op = optional_operator("mkldnn::_linear_pointwise");
  return call_optional(
      op, {input, weight, bias, activation.name, numbers_of(activation), activation.algorithm});
}

// The kernel reads its input by aligned loads.
Tensor int8_product(const Tensor &input, const Stack &stack) {
  static const auto op = optional_operator("aten::_weight_int8pack_mm");
  Tensor rows = input.to(at::kBFloat16, false, true, at::MemoryFormat::Contiguous);
  std::vector<int64_t> sizes = input.sizes().vec();
  sizes.back() = -1;
  return call_optional(
             op, {rows.view({-1, rows.size(-1)}), stack[Kernel::kWeight], stack[Kernel::kScales]})
      .view(sizes);
}

Tensor widened_product(const Tensor &input, const Stack &stack) {
  const Tensor &weight = stack[Kernel::kWeight].toTensor();
  bool stays_narrow = input.scalar_type() == at::kBFloat16 && has_onednn(at::kBFloat16);
  Tensor wide = input.to(stays_narrow ? at::kBFloat16 : at::kFloat).contiguous();
  std::vector<Tensor> pieces;
  for (const Tensor &piece :
       weight.split(std::max<int64_t>(64, kWidenedElements / weight.size(1) / 64 * 64)))
    pieces.push_back(has_onednn(at::kFloat)
                         ? activated_linear(wide, piece.to(wide.scalar_type()), {}, {})
                         : at::linear(wide, piece.to(wide.scalar_type())));
  Tensor result = pieces.size() == 1 ? pieces[0] : at::cat(pieces, -1);
  return stack[Kernel::kScales].isNone() ? result : result.mul_(stack[Kernel::kScales].toTensor());
}

// oneDNN's convolutions have two or three dimensions.
std::vector<int64_t> as_plane(std::vector<int64_t> numbers, int64_t first) {
  if (numbers.size() == 1)
    numbers.insert(numbers.begin(), first);
  return numbers;
}

Tensor as_plane(const Tensor &tensor) {
  return tensor.dim() == 3 ? tensor.unsqueeze(2) : tensor;
}

Stack geometry_of(const Convolution &convolution) {
  return {as_plane(convolution.padding, 0), as_plane(convolution.stride, 1),
          as_plane(convolution.dilation, 1), convolution.groups};
}

Stack joined(std::initializer_list<Stack> parts) {
  Stack all;
  for (const Stack &part : parts)
    all.insert(all.end(), part.begin(), part.end());
  return all;
}

} // namespace

Optional<c10::OperatorHandle> optional_operator(const char *name, const char *overload) {
  return c10::Dispatcher::singleton().findSchema({name, overload});
}

bool has_onednn(at::ScalarType dtype) {
  static const bool is_built = at::hasMKLDNN() && optional_operator("mkldnn::_linear_pointwise");
  static const bool has_bfloat16 = [] {
    Stack answer;
    if (auto op = optional_operator("mkldnn::_is_mkldnn_bf16_supported"); op && is_built)
      op->callBoxed(answer);
    return !answer.empty() && answer[0].toBool();
  }();
  return is_built && at::globalContext().userEnabledMkldnn() &&
         (dtype == at::kFloat || (dtype == at::kBFloat16 && has_bfloat16));
}

Optional<Activation> activation_of(const Node &node) {
  static const std::map<std::string, Activation> known = {
      {"relu", {"relu", {}, "", true}},
      {"relu6", {"hardtanh", {0, 6}, "", true}},
      {"hardtanh", {"hardtanh", {}, "", true}},
      {"hardsigmoid", {"hardsigmoid", {}, "", true}},
      {"leaky_relu", {"leaky_relu"}},
      {"hardswish", {"hardswish"}},
      {"gelu", {"gelu"}},
      {"silu", {"swish"}},
      {"sigmoid", {"sigmoid"}},
      {"tanh", {"tanh"}},
  };
  auto found = known.find(name_of(node));
  if (found == known.end() || node.results.size() != 1)
    return {};
  Activation activation = found->second;
  for (const Operand &argument : c10::ArrayRef<Operand>(node.arguments).slice(1))
    if (argument.constant.isString())
      activation.algorithm = argument.constant.toStringRef();
    else if (Optional<double> number = number_in(argument))
      activation.numbers.push_back(*number);
    else
      return {};
  activation.loses_nan |= activation.numbers == std::vector<double>{0}; // a leaky_relu with no leak
  return activation;
}

void run_prepared(const Node &node, const Frame &frame, Stack &stack) {
  node.prepared->run(node, frame, stack);
}

void Kernel::install(Node &node) const {
  node.target = form + (form.empty() ? "" : "_") + (convolution ? "convolution" : "linear");
  for (const std::string &step : {combination, activation_node ? name_of(*activation_node) : ""})
    node.target += step.empty() ? "" : "+" + step;
  node.op = {};
  node.prepared = std::make_shared<Kernel>(*this);
  node.run = run_prepared;
}

Tensor Kernel::packed(const Tensor &weight, std::vector<int64_t> input_sizes) const {
  static const auto for_linear = optional_operator("mkldnn::_reorder_linear_weight"),
                    for_convolution = optional_operator("mkldnn::_reorder_convolution_weight");
  // The form for many rows serves few as well, and not the other way round.
  if (!convolution)
    return call_optional(for_linear, {weight.contiguous(), 64});
  if (input_sizes.size() == 3)
    input_sizes.insert(input_sizes.begin() + 2, 1);
  return call_optional(for_convolution,
                       joined({{as_plane(weight)}, geometry_of(*convolution), {input_sizes}}));
}

void Kernel::run(const Node &, const Frame &frame, Stack &stack) const {
  Done done;
  Tensor result = multiply(stack, done);
  if (!combination.empty() && !done.combination) {
    const Tensor &other = stack[kOther].toTensor();
    bool fits = other.sizes() == result.sizes(), adds = combination == "add";
    result = fits ? (adds ? result.add_(other) : result.mul_(other))
                  : (adds ? result.add(other) : result.mul(other));
  }
  stack.clear();
  stack.emplace_back(std::move(result));
  if (activation_node && !done.activation) {
    for (const Operand &argument : c10::ArrayRef<Operand>(activation_node->arguments).slice(1))
      stack.push_back(argument.constant);
    activation_node->run(*activation_node, frame, stack);
  }
}

// The result has the input's dtype.
Tensor Kernel::multiply(Stack &stack, Done &done) const {
  const Tensor &input = stack[kInput].toTensor(), &weight = stack[kWeight].toTensor();
  std::vector<int64_t> sizes = result_sizes(input);
  if (sizes.empty()) // for PyTorch's own empty result, or its error
    return plainly(input, input.new_zeros({}).expand(weight_sizes),
                   stack[kBias].isNone() ? IValue()
                                         : stack[kBias].toTensor().to(input.scalar_type()));
  Method method = input.numel() / input.size(-1) < many_rows ? for_few : for_many;
  if (method == kInt8 || method == kWidened) {
    Tensor result = method == kInt8 ? int8_product(input, stack) : widened_product(input, stack);
    result = result.to(input.scalar_type());
    return stack[kBias].isNone() ? result : result.add_(stack[kBias].toTensor());
  }
  Tensor converted = input.to(weight.scalar_type());
  Tensor result = method == kPlain ? plainly(converted, weight, stack[kBias])
                  : convolution    ? onednn_convolution(converted, stack, done)
                                   : onednn_linear(converted, stack, done);
  return result.to(input.scalar_type());
}

Tensor Kernel::plainly(const Tensor &input, const Tensor &weight, const IValue &bias) const {
  if (!convolution)
    return at::linear(input, weight, bias.toOptional<Tensor>());
  return at::convolution(input, weight, bias.toOptional<Tensor>(), convolution->stride,
                         convolution->padding, convolution->dilation, false,
                         std::vector<int64_t>(convolution->stride.size()), convolution->groups);
}

// Nothing, if the input is empty or does not fit.
std::vector<int64_t> Kernel::result_sizes(const Tensor &input) const {
  std::vector<int64_t> sizes = input.sizes().vec();
  if (!input.numel() || sizes.empty() || (convolution && sizes.size() != weight_sizes.size()))
    return {};
  int64_t &channels = convolution ? sizes[1] : sizes.back();
  if (std::exchange(channels, weight_sizes[0]) !=
      weight_sizes[1] * (convolution ? convolution->groups : 1))
    return {};
  for (size_t i = 0; convolution && i + 2 < sizes.size(); i++) {
    int64_t room = sizes[i + 2] + 2 * convolution->padding[i] -
                   convolution->dilation[i] * (weight_sizes[i + 2] - 1) - 1;
    if (room < 0)
      return {};
    sizes[i + 2] = room / convolution->stride[i] + 1;
  }
  return sizes;
}

bool Kernel::can_combine(const Tensor &input, const Stack &stack) const {
  return !combination.empty() && stack[kOther].toTensor().scalar_type() == input.scalar_type() &&
         stack[kOther].toTensor().sizes() == result_sizes(input);
}

bool Kernel::can_activate(const Stack &stack, const Done &done) const {
  return activation_node && (combination.empty() || done.combination) &&
         (!activation.loses_nan || (stack[kIsBounded].isBool() && stack[kIsBounded].toBool()));
}

Tensor Kernel::onednn_linear(const Tensor &input, const Stack &stack, Done &done) const {
  static const auto combining = optional_operator("mkldnn::_linear_pointwise", "binary");
  if ((done.combination = can_combine(input, stack)))
    return call_optional(combining,
                         {input, stack[kOther], stack[kWeight], stack[kBias], combination});
  done.activation = can_activate(stack, done);
  return activated_linear(input, stack[kWeight].toTensor(), stack[kBias],
                          done.activation ? activation : Activation());
}

Tensor Kernel::onednn_convolution(const Tensor &input, const Stack &stack, Done &done) const {
  static const auto alone = optional_operator("mkldnn::_convolution_pointwise"),
                    combining = optional_operator("mkldnn::_convolution_pointwise", "binary"),
                    in_place = optional_operator("mkldnn::_convolution_pointwise_", "binary");
  done.combination = can_combine(input, stack);
  done.activation = can_activate(stack, done);
  const Activation &after = done.activation ? activation : Activation();
  Stack layer = joined({{stack[kWeight], stack[kBias]}, geometry_of(*convolution)});
  Tensor result;
  if (done.combination) {
    const Tensor &other = stack[kOther].toTensor();
    bool is_spare = is_only_holder(other) && as_plane(other).is_contiguous(
                                                 input.dim() == 5 ? at::MemoryFormat::ChannelsLast3d
                                                                  : at::MemoryFormat::ChannelsLast);
    Stack steps{combination, IValue(), done.activation ? after.name : IValue(), numbers_of(after),
                IValue()};
    result =
        is_spare
            ? call_optional(in_place, joined({{as_plane(other), as_plane(input)}, layer, steps}))
            : call_optional(combining, joined({{as_plane(input), as_plane(other)}, layer, steps}));
  } else {
    result = call_optional(
        alone,
        joined({{as_plane(input)}, layer, {after.name, numbers_of(after), after.algorithm}}));
  }
  return input.dim() == 3 ? result.squeeze(2) : result;
}

} // namespace atb::program::optimizing
