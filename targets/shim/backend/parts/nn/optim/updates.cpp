// The updates that have a _foreach form. Rounding follows the order of operations, so each keeps
// Python's, and where Python's two implementations differ in that, so do these.
#include "optimizer.h"

#include <ATen/ops/_foreach_add.h>
#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/_fused_adamw.h>

#include <cmath>

namespace atb::optim {
namespace {

// Applies the weight decay, to the parameters or to the gradients. Returns the gradients.
Tensors decay(const Batch &batch, const Tensors &params, const Tensors &grads) {
  double rate = batch["weight_decay"];
  if (rate == 0)
    return grads;
  if (!batch.flag("decoupled_weight_decay"))
    return grads.add(params, rate);
  params.mul_(1 - batch["lr"] * rate);
  return grads;
}

// The gradients after the weight decay, with complex ones as pairs of reals.
Tensors decayed_grads(const Batch &batch) {
  return batch.together ? decay(batch, batch.params().real(), batch.grads().real())
                        : decay(batch, batch.params(), batch.grads()).real();
}

const Tensors &average_squares(const Tensors &average, const Tensors &values, double keep) {
  return average.mul_(keep).addcmul_(values, values, 1 - keep);
}

template <class Function> Numbers each(Numbers numbers, Function function) {
  for (double &number : numbers)
    number = function(number);
  return numbers;
}

// How far a running mean that began at zero has got.
Numbers warmth(const Numbers &steps, double beta) {
  return each(steps, [&](double step) { return 1 - std::pow(beta, step); });
}

Numbers roots(const Numbers &numbers) {
  return each(numbers, [](double number) { return std::pow(number, 0.5); });
}

Numbers descents(double lr, const Numbers &divisors) {
  return each(divisors, [&](double divisor) { return -lr / divisor; });
}

struct Moments {
  Tensors mean, square;
};

Moments update_moments(const Batch &batch, const Tensors &grads, const Numbers &betas) {
  Moments moments{batch.buffers("exp_avg"), batch.buffers("exp_avg_sq")};
  moments.mean.lerp_(grads, 1 - betas[0]);
  average_squares(moments.square, grads, betas[1]);
  return moments;
}

void update_fused_adam(const Batch &batch) {
  std::vector<Tensor> steps, largest;
  for (size_t i = 0; i < batch.states.size(); i++) {
    const Tensor &param = batch.raw_params[i];
    require(param.is_floating_point() && batch.raw_grads[i].sizes() == param.sizes() &&
                batch.raw_grads[i].dtype() == param.dtype(),
            "each parameter of a fused optimiser", "real, and of its gradient's shape and dtype",
            param);
    steps.push_back(scalar_state(*batch.states[i], "step", 0).to(param.device(), at::kFloat));
    batch.states[i]->set("step", steps.back());
  }
  Tensors mean = batch.buffers("exp_avg"), square = batch.buffers("exp_avg_sq");
  if (batch.flag("amsgrad"))
    largest = batch.buffers("max_exp_avg_sq").items();
  Numbers betas = batch.options->numbers("betas");
  at::_foreach_add_(steps, 1);
  auto kernel = batch.flag("decoupled_weight_decay") ? at::_ops::_fused_adamw_::call
                                                     : at::_ops::_fused_adam_::call;
  kernel(batch.raw_params, batch.raw_grads, mean.items(), square.items(), largest, steps,
         batch["lr"], betas[0], betas[1], batch["weight_decay"], batch["eps"],
         batch.flag("amsgrad"), batch.flag("maximize"), {}, {});
  for (const Tensor &param : batch.raw_params) // which the kernel does not do
    param.unsafeGetTensorImpl()->bump_version();
}

// A parameter's first velocity is its gradient, undamped.
Tensors update_velocities(const Batch &batch, const Tensors &grads) {
  std::vector<Tensor> all, running, their_grads;
  for (size_t i = 0; i < batch.states.size(); i++) {
    Record &state = *batch.states[i];
    if (state.find("momentum_buffer")) {
      running.push_back(buffer_state(state, "momentum_buffer", batch.raw_params[i], 0, true));
      their_grads.push_back(grads.items()[i]);
    } else {
      state.set("momentum_buffer", grads.items()[i].detach().clone());
    }
    all.push_back(state.at("momentum_buffer").toTensor());
  }
  if (!running.empty())
    Tensors(running, batch.together)
        .mul_(batch["momentum"])
        .add_({their_grads, batch.together}, 1 - batch["dampening"]);
  return {all, batch.together};
}

// RAdam's correction for the variance of the second moment, or 0 while that is unbounded.
double rectification(double step, double beta) {
  double limit = 2 / (1 - beta) - 1, decayed = std::pow(beta, step);
  double length = limit - 2 * step * decayed / (1 - decayed);
  if (length <= 5)
    return 0;
  return std::pow((length - 4) * (length - 2) * limit / ((limit - 4) * (limit - 2) * length), 0.5);
}

} // namespace

void update_sgd(const Batch &batch) {
  Tensors params = batch.params(), direction = decay(batch, params, batch.grads());
  if (double momentum = batch["momentum"]; momentum != 0) {
    Tensors velocities = update_velocities(batch, direction);
    direction = batch.flag("nesterov") ? direction.add(velocities, momentum) : velocities;
  }
  params.add_(direction, -batch["lr"]);
}

void update_adam(const Batch &batch) {
  if (batch.flag("fused"))
    return update_fused_adam(batch);
  Numbers steps = batch.count_steps(), betas = batch.options->numbers("betas");
  auto [mean, square] = update_moments(batch, decayed_grads(batch), betas);
  if (batch.flag("amsgrad"))
    square = batch.buffers("max_exp_avg_sq").maximum_(square);
  Tensors spread = square.sqrt().div_(roots(warmth(steps, betas[1]))).add_(batch["eps"]);
  batch.params().real().addcdiv_(mean, spread, descents(batch["lr"], warmth(steps, betas[0])));
}

void update_rmsprop(const Batch &batch) {
  batch.count_steps();
  double alpha = batch["alpha"], momentum = batch["momentum"];
  Tensors params = batch.params().real(), grads = decayed_grads(batch);
  Tensors square = average_squares(batch.buffers("square_avg"), grads, alpha);
  if (batch.flag("centered")) {
    Tensors mean = batch.buffers("grad_avg").lerp_(grads, 1 - alpha);
    square = square.addcmul(mean, mean, -1);
  }
  Tensors spread = square.sqrt().add_(batch["eps"]);
  if (momentum > 0)
    params.add_(batch.buffers("momentum_buffer").mul_(momentum).addcdiv_(grads, spread, 1),
                -batch["lr"]);
  else
    params.addcdiv_(grads, spread, -batch["lr"]);
}

void update_adagrad(const Batch &batch) {
  if (batch.raw_grads[0].is_sparse())
    return update_sparse_adagrad(batch);
  double lr_decay = batch["lr_decay"];
  Numbers rates =
      descents(batch["lr"],
               each(batch.count_steps(), [&](double step) { return 1 + (step - 1) * lr_decay; }));
  Tensors params = batch.params().real(), grads = decayed_grads(batch);
  Tensors sum = batch.buffers("sum", batch["initial_accumulator_value"]);
  Tensors spread = sum.addcmul_(grads, grads, 1).sqrt().add_(batch["eps"]);
  if (batch.together)
    params.addcdiv_(grads.mul(rates), spread, 1);
  else
    params.addcdiv_(grads, spread, rates);
}

void update_adadelta(const Batch &batch) {
  batch.count_steps();
  double rho = batch["rho"], eps = batch["eps"];
  Tensors grads = decayed_grads(batch);
  Tensors spread = average_squares(batch.buffers("square_avg"), grads, rho).add(eps).sqrt_();
  Tensors past = batch.buffers("acc_delta");
  Tensors delta = past.add(eps).sqrt_().div_(spread).mul_(grads);
  average_squares(past, delta, rho);
  batch.params().real().add_(delta, -batch["lr"]);
}

void update_adamax(const Batch &batch) {
  Numbers steps = batch.count_steps(), betas = batch.options->numbers("betas");
  Tensors grads = decayed_grads(batch);
  Tensors mean = batch.buffers("exp_avg").lerp_(grads, 1 - betas[0]);
  Tensors peak = batch.buffers("exp_inf").mul_(betas[1]).maximum_(grads.abs().add_(batch["eps"]));
  batch.params().real().addcdiv_(mean, peak, descents(batch["lr"], warmth(steps, betas[0])));
}

void update_nadam(const Batch &batch) {
  Numbers steps = batch.count_steps(), betas = batch.options->numbers("betas");
  double lr = batch["lr"], fading = batch["momentum_decay"];
  auto momentum_at = [&](double step) {
    return betas[0] * (1 - 0.5 * std::pow(0.96, step * fading));
  };
  Numbers on_grads, on_mean;
  for (size_t i = 0; i < steps.size(); i++) {
    double now = momentum_at(steps[i]), next = momentum_at(steps[i] + 1);
    double product = scalar_state(*batch.states[i], "mu_product", 1).mul_(now).item().toDouble();
    on_grads.push_back(-lr * (1 - now) / (1 - product));
    on_mean.push_back(-lr * next / (1 - product * next));
  }
  Tensors params = batch.params().real(), grads = decay(batch, params, batch.grads().real());
  auto [mean, square] = update_moments(batch, grads, betas);
  Numbers warm = warmth(steps, betas[1]);
  Tensors spread = batch.together ? square.sqrt().div_(roots(warm))
                                  : Tensors({square.items()[0].div(warm[0]).sqrt_()}, false);
  spread.add_(batch["eps"]);
  params.addcdiv_(grads, spread, on_grads).addcdiv_(mean, spread, on_mean);
}

void update_radam(const Batch &batch) {
  Numbers steps = batch.count_steps(), betas = batch.options->numbers("betas");
  double lr = batch["lr"], eps = batch["eps"];
  Tensors params = batch.params().real();
  auto [mean, square] = update_moments(batch, decay(batch, params, batch.grads().real()), betas);
  Numbers first = warmth(steps, betas[0]), second = roots(warmth(steps, betas[1]));
  Numbers trust = each(steps, [&](double step) { return rectification(step, betas[1]); });
  if (!batch.together) {
    Tensor change = mean.items()[0].div(first[0]).mul_(unrounded(lr));
    if (trust[0] > 0)
      change = change.mul_(square.items()[0].sqrt().add_(eps).reciprocal_().mul(second[0]))
                   .mul(trust[0]);
    params.items()[0].add_(change, -1);
    return;
  }
  // With no trust, the division by zero leaves only the plain rate.
  Numbers adaptive, plain;
  for (size_t i = 0; i < steps.size(); i++) {
    adaptive.push_back(-second[i] * (lr * trust[i] / first[i]));
    plain.push_back(trust[i] > 0 ? 0 : -lr / first[i]);
  }
  params.addcmul_(mean, square.sqrt().add_(eps).div_(adaptive).reciprocal_().add_(plain), 1);
}

} // namespace atb::optim
