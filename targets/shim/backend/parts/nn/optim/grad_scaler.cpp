// The scale is a number on the host, not a tensor: a step waits for the device in any case, to
// learn whether a gradient overflowed.
#include "optimizer.h"

#include <ATen/ops/_amp_foreach_non_finite_check_and_unscale.h>
#include <ATen/ops/full.h>

#include <algorithm>
#include <cmath>

namespace atb::optim {

struct GradScalerImpl {
  struct Settings {
    float scale;
    double growth_factor, backoff_factor;
    int64_t growth_interval, good_steps;
  };

  // An optimiser whose gradients have been unscaled since the last update.
  struct Visit {
    Optimizer optimizer;
    std::vector<Tensor> overflows; // one flag for each device and dtype
    bool has_stepped;
  };

  bool is_enabled = false;
  std::mutex mutex; // taken before an optimiser's
  Settings settings{};
  bool has_scaled = false;
  std::vector<Visit> visits;
};

namespace {

using Visit = GradScalerImpl::Visit;

float to_scale(double scale, Name what) {
  require(scale >= 0 && scale <= std::numeric_limits<float>::max(), what, "a float32 of at least 0",
          scale);
  return static_cast<float>(scale);
}

void check_settings(const GradScalerImpl::Settings &settings) {
  require(settings.growth_factor > 1, "growth_factor", "above 1", settings.growth_factor);
  require(settings.backoff_factor < 1 && settings.backoff_factor > 0, "backoff_factor",
          "between 0 and 1", settings.backoff_factor);
  require(settings.growth_interval > 0, "growth_interval", "above 0", settings.growth_interval);
}

// The optimiser's gradients, in lists of one device and dtype.
std::vector<std::vector<Tensor>> sorted_gradients(OptimizerImpl &optimizer) {
  std::vector<std::vector<Tensor>> lists;
  for (const Group &group : optimizer.groups)
    for (const Tensor &param : group.params) {
      Tensor grad = gradient_of(param);
      if (!grad.defined())
        continue;
      if (grad.scalar_type() == at::kHalf)
        refuse("a float16 gradient", "would underflow as it is unscaled. Keep the parameters in "
                                     "float32, and compute under autocast");
      auto list = std::find_if(lists.begin(), lists.end(), [&](const std::vector<Tensor> &each) {
        return each[0].device() == grad.device() && each[0].dtype() == grad.dtype();
      });
      (list == lists.end() ? lists.emplace_back() : *list)
          .push_back(grad.is_sparse() ? grad._values() : grad);
    }
  return lists;
}

// Returns a flag that is not zero if any gradient was not finite.
Tensor unscale_list(const std::vector<Tensor> &grads, double inverse) {
  auto options = grads[0].options().dtype(at::kFloat);
  Tensor overflow = at::full({}, 0, options), factor = at::full({}, inverse, options);
  if (grads[0].is_cuda() || (grads[0].is_cpu() && ATB_LIBTORCH_AT_LEAST(2, 3))) {
    at::_amp_foreach_non_finite_check_and_unscale_(grads, overflow, factor);
    return overflow;
  }
  for (const Tensor &grad : grads) {
    overflow.add_(grad.isfinite().all().logical_not());
    grad.mul_(factor);
  }
  return overflow;
}

Visit *find_visit(GradScalerImpl &self, const Optimizer &optimizer) {
  for (Visit &visit : self.visits)
    if (visit.optimizer == optimizer)
      return &visit;
  return nullptr;
}

Visit &unscale(GradScalerImpl &self, const Optimizer &optimizer) {
  if (!self.has_scaled)
    refuse("no loss", "has been scaled yet: call backward on what scale returns", ATB_KIND_RUNTIME);
  Untracked untracked;
  Access access(*optimizer, Access::kWriteGradients);
  Visit visit{optimizer, {}, false};
  for (const std::vector<Tensor> &grads : sorted_gradients(*optimizer))
    visit.overflows.push_back(unscale_list(grads, 1.0F / self.settings.scale));
  if (visit.overflows.empty())
    refuse("the optimiser's parameters", "have no gradients", ATB_KIND_RUNTIME);
  return self.visits.emplace_back(std::move(visit));
}

bool has_overflowed(const Visit &visit) {
  return std::any_of(visit.overflows.begin(), visit.overflows.end(),
                     [](const Tensor &flag) { return flag.is_nonzero(); });
}

void adapt(GradScalerImpl::Settings &settings, bool has_overflowed) {
  if (has_overflowed) {
    settings.scale = static_cast<float>(settings.scale * settings.backoff_factor);
    settings.good_steps = 0;
  } else if (++settings.good_steps == settings.growth_interval) {
    double grown = settings.scale * settings.growth_factor;
    if (grown <= std::numeric_limits<float>::max())
      settings.scale = static_cast<float>(grown);
    settings.good_steps = 0;
  }
}

} // namespace

GradScaler new_grad_scaler(const std::string &device, double init_scale, double growth_factor,
                           double backoff_factor, int64_t growth_interval, bool enabled) {
  auto self = std::make_shared<GradScalerImpl>();
  self->settings = {to_scale(init_scale, "init_scale"), growth_factor, backoff_factor,
                    growth_interval, 0};
  check_settings(self->settings);
  static_cast<void>(c10::Device(device)); // it is only checked: the loss tells the device
  self->is_enabled = enabled;
  return self;
}

Tensor grad_scaler_scale(const GradScaler &self, const Tensor &loss) {
  if (!self->is_enabled)
    return loss;
  Lock lock(self->mutex);
  self->has_scaled = true;
  return loss.mul(at::full({}, self->settings.scale, at::device(loss.device()).dtype(at::kFloat)));
}

void grad_scaler_unscale(const GradScaler &self, const Optimizer &optimizer) {
  if (!self->is_enabled)
    return;
  Lock lock(self->mutex);
  if (find_visit(*self, optimizer))
    refuse("this optimiser's gradients", "have been unscaled already since the last update",
           ATB_KIND_RUNTIME);
  unscale(*self, optimizer);
}

bool grad_scaler_step(const GradScaler &self, const Optimizer &optimizer) {
  if (!self->is_enabled) {
    optimizer_step(optimizer);
    return true;
  }
  Lock lock(self->mutex);
  Visit *found = find_visit(*self, optimizer);
  Visit &visit = found ? *found : unscale(*self, optimizer);
  if (visit.has_stepped)
    refuse("this optimiser", "has stepped already since the last update", ATB_KIND_RUNTIME);
  bool is_finite = !has_overflowed(visit);
  if (is_finite)
    optimizer_step(optimizer);
  visit.has_stepped = true;
  return is_finite;
}

void grad_scaler_update(const GradScaler &self, Optional<double> new_scale) {
  if (!self->is_enabled)
    return;
  Lock lock(self->mutex);
  if (new_scale)
    self->settings.scale = to_scale(*new_scale, "new_scale");
  else if (self->visits.empty())
    refuse("no optimiser", "has stepped since the last update", ATB_KIND_RUNTIME);
  else
    adapt(self->settings, std::any_of(self->visits.begin(), self->visits.end(), has_overflowed));
  self->visits.clear();
}

double grad_scaler_current_scale(const GradScaler &self) {
  Lock lock(self->mutex);
  return self->is_enabled ? self->settings.scale : 1;
}

bool grad_scaler_is_enabled(const GradScaler &self) {
  return self->is_enabled;
}

IValue grad_scaler_state_dict(const GradScaler &self) {
  Lock lock(self->mutex);
  Record state;
  if (self->is_enabled)
    state.set("scale", static_cast<double>(self->settings.scale))
        .set("growth_factor", self->settings.growth_factor)
        .set("backoff_factor", self->settings.backoff_factor)
        .set("growth_interval", self->settings.growth_interval)
        .set("_growth_tracker", self->settings.good_steps);
  return state.to_dict();
}

void grad_scaler_load_state_dict(const GradScaler &self, const IValue &state) {
  if (!self->is_enabled)
    return;
  Record saved(state, "the state");
  if (saved.entries().empty())
    return; // that of a scaler which was off, so there is nothing to resume
  GradScalerImpl::Settings settings{to_scale(saved.number("scale"), "scale"),
                                    saved.number("growth_factor"), saved.number("backoff_factor"),
                                    to_integer(saved.at("growth_interval"), "growth_interval"),
                                    to_integer(saved.at("_growth_tracker"), "_growth_tracker")};
  check_settings(settings);
  Lock lock(self->mutex);
  self->settings = settings;
}

} // namespace atb::optim
