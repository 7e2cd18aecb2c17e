// Clipping of gradients, by Python's steps.
#include "layer.h"

#include <ATen/ops/_foreach_clamp_max.h>
#include <ATen/ops/_foreach_clamp_min.h>
#include <ATen/ops/_foreach_mul.h>
#include <ATen/ops/_foreach_norm.h>
#include <ATen/ops/linalg_vector_norm.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

#include <cmath>

namespace atb::nn {
namespace {

ClaimKeys gradient_keys(at::TensorList parameters) {
  ClaimKeys keys;
  for (const Tensor &parameter : parameters)
    keys.add_gradient(parameter);
  return keys;
}

std::vector<Tensor> gradients_of(at::TensorList parameters) {
  std::vector<Tensor> gradients;
  for (const Tensor &parameter : parameters)
    if (parameter.grad().defined())
      gradients.push_back(parameter.grad());
  return gradients;
}

} // namespace

Tensor clip_grad_norm(at::TensorList parameters, double max_norm, double norm_type,
                      bool error_if_nonfinite) {
  WriteClaim alone(gradient_keys(parameters));
  std::vector<Tensor> gradients = gradients_of(parameters);
  if (gradients.empty())
    return at::zeros({});
  c10::AutoGradMode no_grad(false);
  c10::Device device = gradients[0].device();
  bool scattered = false;
  std::vector<Tensor> norms = at::_foreach_norm(gradients, norm_type);
  for (Tensor &norm : norms)
    if (norm.device() != device) {
      norm = norm.to(device);
      scattered = true;
    }
  Tensor total = at::linalg_vector_norm(at::stack(norms), norm_type);
  if (error_if_nonfinite && !std::isfinite(total.item<double>()))
    fail(ATB_KIND_RUNTIME, format_text({"the norm of the gradients is ", total.item<double>(),
                                        ", so they cannot be scaled to ", max_norm}));
  // A factor of 1 is applied too, since asking whether it is 1 would wait for the device.
  Tensor factor = total.add(1e-6).reciprocal().mul(max_norm).clamp_max(1.0);
  if (scattered)
    for (const Tensor &gradient : gradients)
      gradient.mul_(factor.to(gradient.device()));
  else
    at::_foreach_mul_(gradients, factor);
  return total;
}

void clip_grad_value(at::TensorList parameters, double clip_value) {
  WriteClaim alone(gradient_keys(parameters));
  std::vector<Tensor> gradients = gradients_of(parameters);
  if (gradients.empty())
    return;
  c10::AutoGradMode no_grad(false);
  at::_foreach_clamp_min_(gradients, -clip_value);
  at::_foreach_clamp_max_(gradients, clip_value);
}

} // namespace atb::nn
