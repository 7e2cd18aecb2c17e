// Python's nn.init. Each draws the same random numbers, in the same order.
#include "layer.h"

#include <ATen/ops/empty_like.h>
#include <ATen/ops/full.h>
#include <ATen/ops/linalg_qr.h>
#include <ATen/ops/ones_like.h>
#include <ATen/ops/randperm.h>
#include <ATen/ops/where.h>
#include <c10/core/GradMode.h>

#include <cmath>

namespace atb::nn {
namespace {

struct Fans {
  double in, out;
};

Fans fans_of(const Tensor &weight) {
  if (weight.dim() < 2)
    reject(
        {"a weight needs 2 or more dimensions to have a fan, but has the shape ", weight.sizes()});
  int64_t field = 1;
  for (int64_t size : weight.sizes().slice(2))
    field *= size;
  return {static_cast<double>(weight.size(1) * field), static_cast<double>(weight.size(0) * field)};
}

double xavier_deviation(const Tensor &weight, double gain) {
  Fans fans = fans_of(weight);
  return weight.numel() ? gain * std::sqrt(2 / (fans.in + fans.out)) : 1;
}

double kaiming_deviation(const Tensor &weight, double slope, std::string mode,
                         const std::string &nonlinearity) {
  if (!weight.numel()) {
    warn({"a tensor with no elements has nothing to initialise"});
    return 1;
  }
  for (char &letter : mode)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  if (mode != "fan_in" && mode != "fan_out")
    reject({R"(argument 'mode' must be "fan_in" or "fan_out", not ")", mode, "\""});
  Fans fans = fans_of(weight);
  return init_calculate_gain(nonlinearity, slope) /
         std::sqrt(mode == "fan_in" ? fans.in : fans.out);
}

void fill_with_deviation(const Tensor &tensor, double deviation, const MaybeGenerator &generator) {
  double bound = std::sqrt(3.0) * deviation;
  init_uniform(tensor, -bound, bound, generator);
}

void require_matrix(const Tensor &tensor) {
  if (tensor.dim() != 2)
    reject({"the tensor needs 2 dimensions, but has the shape ", tensor.sizes()});
}

// Draws normal values again until all are within the bounds, as the dtype holds those.
Tensor redraw_outliers(const Tensor &like, double mean, double std, double a, double b,
                       const MaybeGenerator &generator) {
  auto rounded = [&](double bound) { return at::full({}, bound, like.scalar_type()).item(); };
  at::Scalar low = rounded(a), high = rounded(b);
  Tensor values = like.normal_(mean, std, generator);
  while (true) {
    Tensor outside = values.lt(low).logical_or(values.gt(high));
    if (!outside.any().item<bool>())
      return values;
    values = at::where(outside, at::empty_like(values).normal_(mean, std, generator), values);
  }
}

// For a narrow or far range: draws uniformly, and keeps each value by its share of the peak
// density.
Tensor accept_by_density(const Tensor &like, double mean, double std, double a, double b,
                         const MaybeGenerator &generator) {
  double peak = -0.5 * std::pow((std::max(a, std::min(mean, b)) - mean) / std, 2);
  Tensor values = like, pending = at::ones_like(like, at::kBool);
  do {
    Tensor drawn = at::empty_like(like).uniform_(a, b, generator);
    values = at::where(pending, drawn, values);
    drawn.sub_(mean).div_(std).pow_(2).mul_(-0.5).sub_(peak);
    pending.logical_and_(at::empty_like(like).uniform_(0, 1, generator).log_().gt(drawn));
  } while (pending.any().item<bool>());
  return values;
}

} // namespace

double init_calculate_gain(const std::string &nonlinearity, Optional<double> param) {
  for (const char *plain : {"linear", "conv1d", "conv2d", "conv3d", "conv_transpose1d",
                            "conv_transpose2d", "conv_transpose3d", "sigmoid"})
    if (nonlinearity == plain)
      return 1;
  if (nonlinearity == "tanh")
    return 5.0 / 3;
  if (nonlinearity == "relu")
    return std::sqrt(2.0);
  if (nonlinearity == "selu")
    return 0.75;
  if (nonlinearity != "leaky_relu")
    reject({"no gain is known for the nonlinearity \"", nonlinearity, "\""});
  return std::sqrt(2 / (1 + std::pow(param.value_or(0.01), 2)));
}

void init_uniform(const Tensor &tensor, double a, double b, const MaybeGenerator &generator) {
  c10::AutoGradMode no_grad(false);
  Drawing drawing;
  tensor.uniform_(a, b, generator);
}

void init_normal(const Tensor &tensor, double mean, double std, const MaybeGenerator &generator) {
  c10::AutoGradMode no_grad(false);
  Drawing drawing;
  tensor.normal_(mean, std, generator);
}

void init_trunc_normal(const Tensor &tensor, double mean, double std, double a, double b,
                       const MaybeGenerator &generator) {
  if (!(std > 0 && a <= b && std::isfinite(mean)))
    reject({"a truncated normal needs a finite mean, std > 0 and a <= b"});
  if (tensor.is_meta())
    return;
  if (mean < a - 2 * std || mean > b + 2 * std)
    warn({"the mean of init_trunc_normal is more than 2 std outside its bounds"});
  auto below = [&](double bound) {
    return (1 + std::erf((bound - mean) / std / std::sqrt(2.0))) / 2;
  };
  c10::AutoGradMode no_grad(false);
  Drawing drawing;
  auto *draw = below(b) - below(a) > 0.3 ? redraw_outliers : accept_by_density;
  tensor.copy_(draw(tensor, mean, std, a, b, generator));
}

void init_constant(const Tensor &tensor, double val) {
  c10::AutoGradMode no_grad(false);
  tensor.fill_(val);
}

void init_ones(const Tensor &tensor) {
  init_constant(tensor, 1);
}

void init_zeros(const Tensor &tensor) {
  init_constant(tensor, 0);
}

void init_eye(const Tensor &tensor) {
  require_matrix(tensor);
  c10::AutoGradMode no_grad(false);
  tensor.zero_().diagonal().fill_(1);
}

void init_dirac(const Tensor &tensor, int64_t groups) {
  if (tensor.dim() < 3 || tensor.dim() > 5)
    reject({"the tensor needs 3 to 5 dimensions, but has the shape ", tensor.sizes()});
  if (groups <= 0 || tensor.size(0) % groups)
    reject({tensor.size(0), " output channels do not make ", groups, " groups"});
  c10::AutoGradMode no_grad(false);
  Tensor centre = tensor.zero_();
  if (!tensor.numel())
    return;
  while (centre.dim() > 2)
    centre = centre.select(2, centre.size(2) / 2);
  for (const Tensor &group : centre.chunk(groups))
    group.diagonal().fill_(1);
}

void init_xavier_uniform(const Tensor &tensor, double gain, const MaybeGenerator &generator) {
  fill_with_deviation(tensor, xavier_deviation(tensor, gain), generator);
}

void init_xavier_normal(const Tensor &tensor, double gain, const MaybeGenerator &generator) {
  init_normal(tensor, 0, xavier_deviation(tensor, gain), generator);
}

void init_kaiming_uniform(const Tensor &tensor, double a, const std::string &mode,
                          const std::string &nonlinearity, const MaybeGenerator &generator) {
  fill_with_deviation(tensor, kaiming_deviation(tensor, a, mode, nonlinearity), generator);
}

void init_kaiming_normal(const Tensor &tensor, double a, const std::string &mode,
                         const std::string &nonlinearity, const MaybeGenerator &generator) {
  init_normal(tensor, 0, kaiming_deviation(tensor, a, mode, nonlinearity), generator);
}

void init_orthogonal(const Tensor &tensor, double gain, const MaybeGenerator &generator) {
  if (tensor.dim() < 2)
    reject({"the tensor needs 2 or more dimensions, but has the shape ", tensor.sizes()});
  if (!tensor.numel() || tensor.is_meta())
    return;
  c10::AutoGradMode no_grad(false);
  int64_t rows = tensor.size(0), columns = tensor.numel() / rows;
  Drawing drawing;
  Tensor drawn = tensor.new_empty({rows, columns}).normal_(0, 1, generator);
  auto [q, r] = at::linalg_qr(rows < columns ? drawn.t() : drawn);
  // These signs make every orthogonal matrix as likely as any other.
  q.mul_(r.diagonal().sign());
  tensor.copy_((rows < columns ? q.t() : q).reshape(tensor.sizes())).mul_(gain);
}

void init_sparse(const Tensor &tensor, double sparsity, double std,
                 const MaybeGenerator &generator) {
  require_matrix(tensor);
  if (!(sparsity >= 0 && sparsity <= 1))
    reject({"argument 'sparsity' must be between 0 and 1, not ", sparsity});
  if (tensor.is_meta())
    return;
  c10::AutoGradMode no_grad(false);
  int64_t rows = tensor.size(0);
  auto zeros = static_cast<int64_t>(std::ceil(sparsity * static_cast<double>(rows)));
  Drawing drawing;
  tensor.normal_(0, std, generator);
  // As in Python, the rows are chosen by the default generator.
  for (int64_t column = 0; column < tensor.size(1); column++)
    tensor.select(1, column).index_fill_(
        0, at::randperm(rows, at::kLong).narrow(0, 0, zeros).to(tensor.device()), 0);
}

void init_weight_and_bias(const Layer &layer) {
  const Tensor &weight = layer.tensor("weight"), &bias = layer.tensor("bias");
  init_kaiming_uniform(weight, std::sqrt(5.0), "fan_in", "leaky_relu", {});
  double fan = fans_of(weight).in, bound = fan > 0 ? 1 / std::sqrt(fan) : 0;
  if (bias.defined())
    init_uniform(bias, -bound, bound, {});
}

} // namespace atb::nn
