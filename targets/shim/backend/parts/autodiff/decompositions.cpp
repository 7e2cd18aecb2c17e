// A few operators have no rule for vmap or for forward mode in libtorch, and PyTorch supplies one
// from Python by writing each in simpler operators. These are such rules. They round as those do.
#include "levels.h"

#include <ATen/OpMathType.h>
#include <ATen/core/Reduction.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/var_mean.h>
#include <ATen/ops/where.h>
#include <ATen/ops/zeros_like.h>
#include <torch/csrc/autograd/jit_decomp_interface.h>
#include <torch/library.h>

#include <map>
#include <numeric>

namespace atb::autodiff {
namespace {

// An operator's arguments, in the order of its schema.
struct Given {
  c10::ArrayRef<c10::IValue> values;

  // Undefined for None.
  Tensor operator[](size_t i) const { return values[i].isNone() ? Tensor() : values[i].toTensor(); }
  Tensor wide(size_t i) const { return (*this)[i].to(at::toOpMathType((*this)[i].scalar_type())); }
  int64_t integer(size_t i) const { return values[i].toSymInt().expect_int(); }
  double real(size_t i) const { return values[i].toDouble(); }
};

using Rule = Tensors (*)(Given);

// The gradients of losses that compare each element take the gradient, the input, the target and
// the reduction.
double share_of_each(Given x, double whole = 1) {
  return x.integer(3) == at::Reduction::Mean ? whole / static_cast<double>(x[1].numel()) : whole;
}

Tensors squared_gradient(Given x) {
  return {x.wide(1).sub(x.wide(2)).mul(share_of_each(x, 2)).mul(x.wide(0)).to(x[1].dtype())};
}

Tensors smooth_gradient(Given x) {
  Tensor error = x.wide(1).sub(x.wide(2)), scale = x.wide(0).mul(share_of_each(x));
  double beta = x.real(4);
  return {at::where(error.abs().lt(beta), scale.mul(error).div(beta), scale.mul(error.sign()))
              .to(x[1].dtype())};
}

Tensors huber_gradient(Given x) {
  double share = share_of_each(x), delta = x.real(4);
  Tensor error = x.wide(1).sub(x.wide(2)), steepest = x.wide(0).mul(share).mul(delta);
  Tensor upper = at::where(error.gt(delta), steepest, error.mul(share).mul(x.wide(0)));
  return {at::where(error.lt(-delta), steepest.neg(), upper).to(x[1].dtype())};
}

// The shape that lays one value for each class along that dimension of the scores.
std::vector<int64_t> along_classes(const Tensor &scores) {
  std::vector<int64_t> shape(scores.dim(), 1);
  shape[scores.dim() > 1] = -1;
  return shape;
}

// The scores, the targets, the weights, the reduction, and the target to ignore.
Tensors likelihood(Given x) {
  Tensor scores = x[0], counts = x[1].ne(x.integer(4));
  int64_t dim = scores.dim() > 1, reduction = x.integer(3);
  Tensor places = at::where(counts, x[1], 0).unsqueeze(dim);
  auto chosen = [&](const Tensor &all) {
    return at::where(counts, all.gather(dim, places).squeeze(dim), 0);
  };
  Tensor weights = x[2].defined() ? x[2].view(along_classes(scores)) : Tensor();
  Tensor losses = chosen((weights.defined() ? scores.mul(weights) : scores).neg());
  if (reduction == at::Reduction::None && dim)
    return {losses, scores.new_zeros({})};
  Tensor total =
      weights.defined() ? chosen(weights.expand_as(scores)).sum() : counts.sum().to(scores.dtype());
  return {reduction == at::Reduction::Mean ? losses.sum().div(total) : losses.sum(), total};
}

// The gradient, then the same five, and the total weight.
Tensors likelihood_gradient(Given x) {
  Tensor scores = x[1], slope = x.integer(4) == at::Reduction::Mean ? x[0].div(x[6]) : x[0];
  int64_t dim = scores.dim() > 1;
  Tensor targets = (!dim && x[2].dim() ? x[2].select(0, 0) : x[2]).unsqueeze(dim);
  Tensor counts = targets.ne(x.integer(5));
  if (slope.dim() && slope.dim() < scores.dim())
    slope = slope.unsqueeze(dim);
  if (x[3].defined())
    slope = slope.mul(x[3].reshape(along_classes(scores)));
  Tensor marks = at::zeros_like(scores).scatter(dim, at::where(counts, targets, 0), -1.0);
  return {marks.mul(at::where(counts, slope, 0))};
}

Tensors outer_sum(Given x) {
  Tensor product = x[1].outer(x[2]).mul(x.values[4].toScalar());
  at::Scalar beta = x.values[3].toScalar();
  return {beta.equal(0) ? product : x[0].expand_as(product).mul(beta).add(product)};
}

// The gradient, the output, the dimension, and the input's dtype.
Tensors softmax_gradient(Given x) {
  Tensor weighted = x[0].mul(x[1]);
  return {weighted.sub(x[1].mul(weighted.sum(x.integer(2), true)))
              .to(x.values[3].toScalarType())
              .contiguous()};
}

Tensors log_softmax_gradient(Given x) {
  return {x[0].sub(x[1].exp().mul(x[0].sum(x.integer(2), true))).to(x.values[3].toScalarType())};
}

Tensors log_sigmoid(Given x) {
  Tensor decay = x[0].abs().neg().exp();
  return {x[0].new_zeros({}).minimum(x[0]).sub(decay.log1p()),
          x[0].is_cpu() ? decay : x[0].new_zeros({0})};
}

Tensors trace(Given x) {
  return {x[0].diag().sum()};
}

// The mean and the inverse deviation that a norm saved have no tangents, so they are found again.
std::pair<Tensor, Tensor> statistics_of(const Tensor &input, const Tensor &saved,
                                        at::IntArrayRef dims, bool keeps) {
  auto [variance, mean] = at::var_mean(input, dims, at::Scalar(0), keeps);
  Tensor epsilon = saved.reciprocal().pow(2).sub(variance).detach();
  return {mean, variance.add(epsilon).rsqrt()};
}

std::vector<int64_t> dims_from(int64_t first, int64_t end) {
  std::vector<int64_t> dims(end - first);
  std::iota(dims.begin(), dims.end(), first);
  return dims;
}

// The gradient, the input, the normalised shape, the two statistics, the weight and the bias.
Tensors layer_norm_gradients(Given x) {
  Tensor slope = x[0], input = x[1], weight = x[5];
  int64_t outer = input.dim() - static_cast<int64_t>(x.values[2].toListRef().size());
  std::vector<int64_t> within = dims_from(outer, input.dim());
  int64_t count = c10::multiply_integers(input.sizes().slice(outer));
  auto [mean, inverse] = statistics_of(input, x[4], within, true);
  Tensor standard = input.sub(mean).mul(inverse),
         inner = weight.defined() ? slope.mul(weight) : slope;
  Tensor centred = inner.mul(count)
                       .sub(inner.sum(within, true))
                       .sub(standard.mul(inner.mul(standard).sum(within, true)));
  auto over_batch = [&](const Tensor &each) {
    return outer ? each.sum(dims_from(0, outer)) : each.clone();
  };
  return {inverse.div(count).mul(centred), over_batch(slope.mul(standard)), over_batch(slope)};
}

// The gradient, the input, the weight, the running and the saved statistics, whether it trains, and
// eps.
Tensors batch_norm_gradients(Given x) {
  Tensor slope = x[0], input = x[1];
  bool trains = x.values[7].toBool();
  std::vector<int64_t> others = dims_from(1, input.dim()), shape = along_classes(input);
  others[0] = 0;
  auto [mean, inverse] = trains ? statistics_of(input, x[6], others, false)
                                : std::pair(x[3], x[4].add(x.real(8)).rsqrt());
  double share = 1 / (static_cast<double>(input.numel()) / static_cast<double>(input.size(1)));
  Tensor centred = input.sub(mean.reshape(shape));
  Tensor total = slope.sum(others), overlap = slope.mul(centred).sum(others);
  if (trains)
    slope = slope.sub(centred.mul(overlap.mul(share).mul(inverse.mul(inverse)).reshape(shape)))
                .sub(total.mul(share).reshape(shape));
  return {slope.mul((x[2].defined() ? inverse.mul(x[2]) : inverse).reshape(shape)),
          overlap.mul(inverse), total};
}

using Rules = std::map<std::string, Rule>;

const Rules &batching_rules() {
  static const Rules &rules = *new Rules{{"aten::addr", outer_sum},
                                         {"aten::huber_loss_backward", huber_gradient},
                                         {"aten::mse_loss_backward", squared_gradient},
                                         {"aten::nll_loss2d_backward", likelihood_gradient},
                                         {"aten::nll_loss2d_forward", likelihood},
                                         {"aten::nll_loss_backward", likelihood_gradient},
                                         {"aten::nll_loss_forward", likelihood},
                                         {"aten::smooth_l1_loss_backward", smooth_gradient}};
  return rules;
}

const Rules &forward_rules() {
  static const Rules &rules = *new Rules{{"aten::_log_softmax_backward_data", log_softmax_gradient},
                                         {"aten::_softmax_backward_data", softmax_gradient},
                                         {"aten::log_sigmoid_forward", log_sigmoid},
                                         {"aten::native_batch_norm_backward", batch_norm_gradients},
                                         {"aten::native_layer_norm_backward", layer_norm_gradients},
                                         {"aten::nll_loss2d_backward", likelihood_gradient},
                                         {"aten::nll_loss_backward", likelihood_gradient},
                                         {"aten::trace", trace}};
  return rules;
}

void follow(const Rules &rules, const c10::OperatorHandle &op, torch::jit::Stack *stack) {
  size_t count = op.schema().arguments().size();
  Tensors results = rules.at(op.schema().name())({torch::jit::last(*stack, count)});
  torch::jit::drop(*stack, count);
  stack->insert(stack->end(), results.begin(), results.end());
}

void follow_batching_rule(const c10::OperatorHandle &op, torch::jit::Stack *stack) {
  follow(batching_rules(), op, stack);
}

// Those that were there come first, so a PyTorch in the same process keeps its own.
class ForwardRules : public torch::autograd::impl::JitDecompInterface {
public:
  bool has_jit_decomposition(const c10::FunctionSchema &schema) const override {
    return was_known(schema) ||
           (schema.overload_name().empty() && forward_rules().count(schema.name()));
  }

  void run_jit_decomposition(const c10::OperatorHandle &op,
                             torch::jit::Stack *stack) const override {
    if (was_known(op.schema()))
      earlier_->run_jit_decomposition(op, stack);
    else
      follow(forward_rules(), op, stack);
  }

private:
  bool was_known(const c10::FunctionSchema &schema) const {
    return earlier_ && earlier_->has_jit_decomposition(schema);
  }

  const JitDecompInterface *earlier_ = torch::autograd::impl::getJitDecompImpl();
};

} // namespace

void add_missing_rules() {
  [[maybe_unused]] static const torch::Library *added = [] {
    constexpr auto kKey = c10::DispatchKey::FuncTorchBatched;
    auto *library = new torch::Library(torch::Library::IMPL, "aten", kKey, __FILE__, __LINE__);
    for (const auto &rule : batching_rules())
      if (auto op = c10::Dispatcher::singleton().findSchema({rule.first, ""});
          op && !op->hasKernelForDispatchKey(kKey))
        library->impl(rule.first.c_str(),
                      torch::CppFunction::makeFromBoxedFunction<follow_batching_rule>());
    torch::autograd::impl::setJitDecompImpl(new ForwardRules);
    return library;
  }();
}

} // namespace atb::autodiff
