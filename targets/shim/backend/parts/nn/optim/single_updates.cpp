// The updates that take one parameter at a time, each in Python's order of operations.
#include "optimizer.h"

#include <ATen/ops/_sparse_coo_tensor_unsafe.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/linalg_vector_norm.h>

#include <cmath>

namespace atb::optim {
namespace {

Tensor only(const Tensors &tensors) {
  return tensors.items().front();
}

// A sparse tensor with these values at the places where `pattern` has its own.
Tensor placed_like(const Tensor &pattern, const Tensor &values) {
  return at::_sparse_coo_tensor_unsafe(pattern._indices(), values, pattern.sizes(),
                                       pattern.options());
}

// Moves a running mean towards `values` where the gradient has any. Returns its new values there.
Tensor blend_sparse(const Tensor &mean, const Tensor &grad, const Tensor &values, double beta) {
  Tensor old = mean.sparse_mask(grad)._values();
  Tensor change = values.sub(old).mul_(unrounded(1 - beta));
  mean.add_(placed_like(grad, change));
  return change.add_(old);
}

double machine_epsilon(at::ScalarType dtype) {
  switch (dtype) {
  case at::kDouble:
    return 0x1p-52;
  case at::kHalf:
    return 0x1p-10;
  case at::kBFloat16:
    return 0x1p-7;
  default:
    return 0x1p-23;
  }
}

// Adafactor's running mean of the squares along one dimension.
Tensor blend_factor(Record &state, Name name, const Tensor &grad, int64_t dim, double weight) {
  Tensor mean = at::linalg_vector_norm(grad, 2, {dim}, true).square_().div_(grad.size(dim));
  return buffer_state(state, name, mean, 0).lerp_(mean, weight);
}

// Newton and Schulz's iteration, on the side with the smaller Gram matrix.
Tensor orthogonalise(const Tensor &matrix, const Batch &batch) {
  Numbers factors = batch.options->numbers("ns_coefficients");
  bool is_tall = matrix.size(0) > matrix.size(1);
  Tensor wide = matrix.to(at::kBFloat16, false, true);
  wide = is_tall ? wide.t() : wide;
  wide.div_(wide.norm().clamp_min(batch["eps"]));
  for (int64_t left = batch.options->at("ns_steps").toInt(); left > 0; left--) {
    Tensor gram = wide.matmul(wide.t());
    wide = at::addmm(wide, at::addmm(gram, gram, gram, factors[1], factors[2]), wide, factors[0]);
  }
  return is_tall ? wide.t() : wide;
}

double shape_factor(const std::string &rule, const Tensor &matrix) {
  auto rows = static_cast<double>(matrix.size(0)), columns = static_cast<double>(matrix.size(1));
  if (rule == "match_rms_adamw")
    return 0.2 * std::sqrt(std::max(rows, columns));
  return std::sqrt(rule == "spectral_unclamped" ? rows / columns : std::max(1.0, rows / columns));
}

} // namespace

void update_sparse_adagrad(const Batch &batch) {
  double rate = batch["lr"] / (1 + (batch.count_steps()[0] - 1) * batch["lr_decay"]);
  const Tensor &param = batch.raw_params[0];
  Tensor grad = only(batch.grads()).coalesce(), values = grad._values();
  Tensor sum = buffer_state(*batch.states[0], "sum", param, batch["initial_accumulator_value"]);
  sum.add_(placed_like(grad, values.pow(2)));
  Tensor spread = sum.sparse_mask(grad)._values().sqrt_().add_(batch["eps"]);
  param.add_(placed_like(grad, values.div(spread)), -rate);
}

void update_sparse_adam(const Batch &batch) {
  Record &state = *batch.states[0];
  state.set("step", state.find("step") ? state.at("step").toInt() + 1 : 1);
  Tensor mean = only(batch.buffers("exp_avg")), square = only(batch.buffers("exp_avg_sq"));
  Tensor grad = only(batch.grads()).coalesce(), values = grad._values();
  if (values.numel() == 0)
    return;
  Numbers betas = batch.options->numbers("betas");
  double step = state.number("step");
  double rate =
      batch["lr"] * std::sqrt(1 - std::pow(betas[1], step)) / (1 - std::pow(betas[0], step));
  Tensor change = blend_sparse(mean, grad, values, betas[0]);
  change.div_(blend_sparse(square, grad, values.pow(2), betas[1]).sqrt_().add_(batch["eps"]));
  batch.raw_params[0].add_(placed_like(grad, change.mul(-rate)));
}

void update_asgd(const Batch &batch) {
  double step = batch.count_steps()[0], lr = batch["lr"], lambd = batch["lambd"];
  Tensor eta = scalar_state(*batch.states[0], "eta", lr);
  Tensor mu = scalar_state(*batch.states[0], "mu", 1);
  Tensor average = only(batch.buffers("ax"));
  Tensor param = only(batch.params().real()), grad = only(batch.grads().real());
  if (double decay = batch["weight_decay"]; decay != 0)
    grad = grad.add(param, decay);
  double rate = eta.item().toDouble();
  param.mul_(unrounded(1 - lambd * rate)).add_(grad, -rate);
  if (mu.item().toDouble() == 1)
    average.copy_(param);
  else
    average.add_(param.sub(average).mul_(mu));
  eta.fill_(static_cast<float>(lr / std::pow(1 + lambd * lr * step, batch["alpha"])));
  mu.fill_(static_cast<float>(1 / std::max(1.0, step - batch["t0"])));
}

void update_rprop(const Batch &batch) {
  batch.count_steps();
  Numbers etas = batch.options->numbers("etas"), limits = batch.options->numbers("step_sizes");
  Tensor grad = only(batch.grads().real()), previous = only(batch.buffers("prev"));
  Tensor sizes = only(batch.buffers("step_size", batch["lr"]));
  Tensor factors = grad.mul(previous);
  Tensor has_held = factors.gt(0), has_turned = factors.lt(0);
  factors.fill_(1).masked_fill_(has_held, etas[1]).masked_fill_(has_turned, etas[0]);
  sizes.mul_(factors).clamp_(limits[0], limits[1]);
  previous.copy_(grad).masked_fill_(has_turned, 0);
  only(batch.params().real()).addcmul_(previous.sign(), sizes, -1);
}

void update_adafactor(const Batch &batch) {
  double step = batch.count_steps()[0], lr = batch["lr"];
  const Tensor &param = batch.raw_params[0];
  Tensor grad = only(batch.grads());
  at::ArrayRef<IValue> eps = to_items(batch.options->at("eps"), "eps");
  double least = eps[0].isNone() ? machine_epsilon(param.scalar_type()) : eps[0].toDouble();
  double weight = std::pow(step, batch["beta2_decay"]);
  double root_count = std::pow(static_cast<double>(param.numel()), 0.5);
  double rate = std::max(eps[1].toDouble(), param.norm(2).item().toDouble() / root_count) *
                std::min(lr, 1 / std::pow(step, 0.5));
  if (double decay = batch["weight_decay"]; decay != 0)
    param.mul_(unrounded(1 - lr * decay));
  Tensor change;
  if (grad.dim() > 1) {
    Tensor rows = blend_factor(*batch.states[0], "row_var", grad, -1, weight);
    Tensor columns = blend_factor(*batch.states[0], "col_var", grad, -2, weight);
    change = rows.matmul(columns).div_(rows.mean({-2}, true).clamp_min_(least));
  } else {
    change = only(batch.buffers("variance")).lerp_(grad.mul(grad), weight).clone();
  }
  change.clamp_min_(least * least).rsqrt_().mul_(grad);
  double excess = std::max(1.0, change.norm(2).item().toDouble() / (root_count * batch["d"]));
  param.add_(change, -rate / excess);
}

void update_muon(const Batch &batch) {
  const Tensor &param = batch.raw_params[0], &grad = batch.raw_grads[0];
  require(grad.dim() == 2, "each gradient of Muon", "a matrix", grad);
  double lr = batch["lr"], momentum = batch["momentum"];
  Tensor velocity = only(batch.buffers("momentum_buffer")).lerp_(grad, 1 - momentum);
  Tensor change =
      orthogonalise(batch.flag("nesterov") ? grad.lerp(velocity, momentum) : velocity, batch);
  param.mul_(unrounded(1 - lr * batch["weight_decay"]));
  param.add_(change, -lr * shape_factor(batch.options->text("adjust_lr_fn"), param));
}

} // namespace atb::optim
