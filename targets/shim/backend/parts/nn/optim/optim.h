// The functions of the namespaces optim and lr_scheduler.
#pragma once

#include "../../../core/callbacks.h"
#include "../../../core/convert.h"

#include <memory>

namespace atb::optim {

struct OptimizerImpl;
struct GradScalerImpl;
using Optimizer = std::shared_ptr<OptimizerImpl>;
using GradScaler = std::shared_ptr<GradScalerImpl>;
using LossClosure = Callback<at::Tensor()>;

Optimizer construct(Call &call);
void optimizer_step(const Optimizer &self);
at::Tensor optimizer_step_with_closure(const Optimizer &self, const LossClosure &closure);
void optimizer_zero_grad(const Optimizer &self, bool set_to_none);
void optimizer_add_param_group(const Optimizer &self, at::TensorList params,
                               const Optional<Dict<std::string, c10::IValue>> &options);
int64_t optimizer_group_count(const Optimizer &self);
std::vector<at::Tensor> optimizer_group_params(const Optimizer &self, int64_t group);
double optimizer_lr(const Optimizer &self, int64_t group);
void optimizer_set_lr(const Optimizer &self, double lr, Optional<int64_t> group);
c10::IValue optimizer_option(const Optimizer &self, const std::string &name, int64_t group);
void optimizer_set_option(const Optimizer &self, const std::string &name, const c10::IValue &value,
                          Optional<int64_t> group);
c10::IValue optimizer_state_dict(const Optimizer &self);
void optimizer_load_state_dict(const Optimizer &self, const c10::IValue &state);

GradScaler new_grad_scaler(const std::string &device, double init_scale, double growth_factor,
                           double backoff_factor, int64_t growth_interval, bool enabled);
at::Tensor grad_scaler_scale(const GradScaler &self, const at::Tensor &loss);
void grad_scaler_unscale(const GradScaler &self, const Optimizer &optimizer);
bool grad_scaler_step(const GradScaler &self, const Optimizer &optimizer);
void grad_scaler_update(const GradScaler &self, Optional<double> new_scale);
double grad_scaler_current_scale(const GradScaler &self);
bool grad_scaler_is_enabled(const GradScaler &self);
c10::IValue grad_scaler_state_dict(const GradScaler &self);
void grad_scaler_load_state_dict(const GradScaler &self, const c10::IValue &state);

} // namespace atb::optim

namespace atb::lr_scheduler {

struct SchedulerImpl;
using Scheduler = std::shared_ptr<SchedulerImpl>;

Scheduler construct(Call &call);
void scheduler_step(const Scheduler &self);
void scheduler_step_with_metric(const Scheduler &self, double metric);
void scheduler_step_to(const Scheduler &self, double epoch);
std::vector<double> scheduler_last_lr(const Scheduler &self);
int64_t scheduler_last_epoch(const Scheduler &self);
c10::IValue scheduler_state_dict(const Scheduler &self);
void scheduler_load_state_dict(const Scheduler &self, const c10::IValue &state);

} // namespace atb::lr_scheduler

namespace atb {

template <> inline constexpr const char *kObjectName<optim::Optimizer> = "an optimiser";
template <> inline constexpr const char *kObjectName<optim::GradScaler> = "a gradient scaler";
template <> inline constexpr const char *kObjectName<lr_scheduler::Scheduler> = "a scheduler";

} // namespace atb
