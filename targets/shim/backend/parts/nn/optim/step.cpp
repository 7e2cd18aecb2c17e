// Sorts the parameters into batches, and hands each to the algorithm with its state.
#include "optimizer.h"

#include <ATen/ops/full.h>
#include <ATen/ops/full_like.h>

#include <algorithm>

namespace atb::optim {
namespace {

void check_gradient(const Algorithm &algorithm, const Record &options, const Tensor &grad) {
  if (!grad.is_sparse() && algorithm.traits & kOnlySparse)
    refuse(algorithm.name, "needs sparse gradients. Use Adam for dense ones", ATB_KIND_RUNTIME);
  if (grad.is_sparse() && !(algorithm.traits & kTakesSparse))
    refuse(algorithm.name, "needs dense gradients. SGD, Adagrad and SparseAdam take sparse ones",
           ATB_KIND_RUNTIME);
  if (grad.is_sparse() && options.find("weight_decay") && options.number("weight_decay") != 0)
    refuse("weight_decay", "cannot be used with sparse gradients", ATB_KIND_RUNTIME);
}

// Python's choice. On the CPU, finishing one tensor before the next keeps it in the cache.
bool goes_together(const Algorithm &algorithm, const Record &options, const Tensor &grad) {
  if (!(algorithm.traits & kTogether) || grad.is_sparse())
    return false;
  if (options.flag("fused") && algorithm.update == update_adam)
    return true;
  const IValue &asked = options.at("foreach");
  return asked.isNone() ? grad.is_cuda() || grad.is_xpu() || grad.is_mtia() ||
                              grad.device().type() == c10::kPrivateUse1
                        : asked.toBool();
}

// A mean of the gradients is blended in, which needs one dtype, and so do the fused kernels.
bool mixes_dtypes(const Algorithm &algorithm, const Record &options) {
  return algorithm.traits & kMixesDtypes && !options.flag("centered");
}

void add_batches(const Algorithm &algorithm, Group &group, std::vector<Batch> &batches) {
  auto first = static_cast<ptrdiff_t>(batches.size());
  for (size_t i = 0; i < group.params.size(); i++) {
    const Tensor &param = group.params[i];
    Tensor grad = gradient_of(param);
    if (!grad.defined())
      continue;
    check_gradient(algorithm, group.options, grad);
    bool together = goes_together(algorithm, group.options, grad);
    auto fits = [&](const Batch &batch) {
      const Tensor &other = batch.raw_params.front();
      return batch.together && other.device() == param.device() && other.dtype() == param.dtype();
    };
    auto batch =
        together ? std::find_if(batches.begin() + first, batches.end(), fits) : batches.end();
    if (batch == batches.end())
      batch = batches.insert(
          batch,
          Batch{&group.options, together, mixes_dtypes(algorithm, group.options), {}, {}, {}});
    batch->raw_params.push_back(param);
    batch->raw_grads.push_back(std::move(grad));
    batch->states.push_back(&group.states[i]);
  }
}

} // namespace

// A group may be added while the claim is waited for, and the tensors must then be listed again.
Access::Access(OptimizerImpl &optimizer, Extent extent) : lock_(optimizer.mutex) {
  for (size_t listed = 0; listed != optimizer.groups.size(); lock_.lock()) {
    claim_.reset();
    listed = optimizer.groups.size();
    std::vector<ClaimKey> params;
    ClaimKeys written;
    for (const Group &group : optimizer.groups)
      for (size_t i = 0; i < group.params.size(); i++) {
        params.push_back(group.params[i].unsafeGetTensorImpl());
        written.add_gradient(group.params[i]);
        for (const Record::Entry &item : group.states[i].entries())
          if (extent == kWriteAll && item.second.isTensor())
            written.add(item.second.toTensor().unsafeGetTensorImpl());
      }
    lock_.unlock();
    claim_reads(params);
    if (extent == kWriteAll)
      for (ClaimKey param : params)
        written.add_values(*static_cast<const c10::TensorImpl *>(param));
    if (extent != kRead)
      claim_.emplace(std::move(written));
  }
}

Tensor gradient_of(const Tensor &param) {
  return param.is_leaf() || param.retains_grad() ? param.grad() : Tensor();
}

Tensor evaluate(const LossClosure &closure) {
  c10::AutoGradMode with_grad(true);
  return closure();
}

Tensor scalar_state(Record &state, Name name, double initial) {
  if (!state.find(name))
    state.set(name, at::full({}, initial, at::kFloat));
  return state.at(name).toTensor();
}

Tensor buffer_state(Record &state, Name name, const Tensor &param, double initial,
                    bool keeps_dtype) {
  // One that was made while the model was on meta has no values yet.
  if (!state.find(name) || (state.at(name).toTensor().is_meta() && !param.is_meta())) {
    at::Scalar value = param.is_complex() ? at::Scalar(c10::complex<double>(initial, initial))
                                          : at::Scalar(initial);
    state.set(name, at::full_like(param, value));
  }
  const Tensor &buffer = state.at(name).toTensor();
  // The fused kernels would not notice, and would read out of bounds.
  if (buffer.sizes() != param.sizes())
    refuse(name, "no longer has its parameter's shape. Make a new optimiser", ATB_KIND_RUNTIME);
  // The state follows a model that has moved.
  bool is_kept = keeps_dtype && buffer.is_complex() == param.is_complex();
  at::ScalarType dtype = (is_kept ? buffer : param).scalar_type();
  if (buffer.scalar_type() != dtype || buffer.device() != param.device())
    state.set(name, buffer.to(param.device(), dtype));
  return state.at(name).toTensor();
}

Tensors Batch::grads() const {
  Tensors raw(raw_grads, together);
  return flag("maximize") ? raw.neg() : raw;
}

Tensors Batch::buffers(Name name, double initial) const {
  std::vector<Tensor> items;
  items.reserve(states.size());
  for (size_t i = 0; i < states.size(); i++)
    items.push_back(
        real_view(buffer_state(*states[i], name, raw_params[i], initial, mixes_dtypes)));
  return {std::move(items), together};
}

Numbers Batch::count_steps() const {
  Numbers counts;
  for (Record *state : states) {
    Tensor step = scalar_state(*state, "step", 0);
    if (!step.is_cpu() || step.scalar_type() != at::kFloat || step.dim() != 0)
      state->set("step", step = at::full({}, step.item(), at::kFloat));
    counts.push_back(++*step.data_ptr<float>());
  }
  return counts;
}

void optimizer_step(const Optimizer &self) {
  const Algorithm &algorithm = *self->algorithm;
  if (!algorithm.update)
    refuse(algorithm.name,
           "evaluates the loss several times a step, so it needs step_with_closure");
  Untracked untracked;
  Access access(*self, Access::kWriteAll);
  std::vector<Batch> batches; // all of them first, so that a refused gradient changes nothing
  for (Group &group : self->groups)
    add_batches(algorithm, group, batches);
  for (const Batch &batch : batches)
    algorithm.update(batch);
}

Tensor optimizer_step_with_closure(const Optimizer &self, const LossClosure &closure) {
  if (!self->algorithm->update)
    return step_lbfgs(*self, closure);
  Tensor loss = evaluate(closure);
  optimizer_step(self);
  return loss;
}

void optimizer_zero_grad(const Optimizer &self, bool set_to_none) {
  Untracked untracked;
  Access access(*self, Access::kWriteGradients);
  for (const Group &group : self->groups)
    for (const Tensor &param : group.params) {
      Tensor grad = gradient_of(param);
      if (!grad.defined())
        continue;
      if (set_to_none)
        param.mutable_grad().reset();
      else if (grad.requires_grad()) // left by a backward that made a graph
        param.mutable_grad() = grad.detach().zero_();
      else
        grad.zero_();
    }
}

} // namespace atb::optim
