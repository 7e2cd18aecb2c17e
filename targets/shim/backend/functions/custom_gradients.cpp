// One torch::autograd::Function serves every custom function: the closures travel in its context.
#include "custom_gradients.h"

#include "../core/draws.h"
#include "../core/stand_ins.h"
#include "backward.h"

#include <ATen/ops/empty.h>
#include <torch/csrc/autograd/custom_function.h>
#include <torch/csrc/autograd/graph_task.h>

#include <mutex>

namespace atb {

// A copy of what libtorch's context holds, since a host may keep its handle for longer.
struct FunctionState {
  std::mutex lock;
  bool is_forward = false;
  std::vector<bool> needs_grad;
  runtime::Tensors saved, non_differentiable, dirty;
};

namespace runtime {

struct Closures : torch::CustomClassHolder {
  std::function<Tensors(const FunctionContext &, Tensors)> forward, backward;
  std::vector<bool> needs_grad;
};

// Its name is the one that libtorch's errors give. On Windows, its base needs it to be external.
struct CustomFunction : torch::autograd::Function<CustomFunction> {
  static Tensors forward(torch::autograd::AutogradContext *context,
                         const c10::intrusive_ptr<Closures> &closures, at::TensorList inputs) {
    auto state = std::make_shared<FunctionState>();
    state->is_forward = true;
    state->needs_grad = closures->needs_grad;
    Tensors outputs = std::exchange(closures->forward, nullptr)(state, inputs.vec());
    if (outputs.empty())
      fail(ATB_KIND_VALUE, "a custom function must return at least one tensor");
    std::lock_guard<std::mutex> guard(state->lock);
    state->is_forward = false;
    context->save_for_backward(std::exchange(state->saved, {}));
    context->mark_non_differentiable(std::exchange(state->non_differentiable, {}));
    context->mark_dirty(std::exchange(state->dirty, {}));
    context->saved_data["closures"] = c10::IValue::make_capsule(closures);
    return outputs;
  }

  static Tensors backward(torch::autograd::AutogradContext *context, Tensors gradients) {
    auto closures =
        c10::static_intrusive_pointer_cast<Closures>(context->saved_data["closures"].toCapsule());
    auto state = std::make_shared<FunctionState>();
    state->saved = context->get_saved_variables();
    for (size_t i = 0; i < closures->needs_grad.size(); i++)
      state->needs_grad.push_back(context->needs_input_grad(i));
    Tensors results = closures->backward(state, std::move(gradients));
    if (results.size() != closures->needs_grad.size())
      fail(ATB_KIND_VALUE, c10::str("backward returned ", results.size(), " gradients for ",
                                    closures->needs_grad.size(), " inputs"));
    results.insert(results.begin(), Tensor()); // for the closures
    return results;
  }
};

namespace {

Tensors apply_closures(const c10::intrusive_ptr<Closures> &closures, at::TensorList inputs) {
  for (const Tensor &input : inputs)
    closures->needs_grad.push_back(input.requires_grad());
  return CustomFunction::apply(closures, inputs);
}

void set_in_forward(FunctionState &state, Tensors &field, at::TensorList tensors) {
  std::lock_guard<std::mutex> guard(state.lock);
  if (!state.is_forward)
    fail(ATB_KIND_RUNTIME, "this works only while forward is running");
  field = tensors.vec();
}

std::shared_ptr<DrawLog> new_draw_log(at::TensorList inputs) {
  auto log = std::make_shared<DrawLog>(DrawLog{{c10::kCPU}, {}});
  for (const Tensor &input : inputs)
    if (!input.is_meta() && !std::count(log->devices.begin(), log->devices.end(), input.device()))
      log->devices.push_back(input.device());
  return log;
}

// The segment's weights are not among its inputs, so they get their gradients from a backward of
// their own. That is why the gradient cannot be returned by autograd_grad, or be differentiated.
Tensors recompute(const Segment &segment, Tensors inputs, const Tensors &gradients, atb_modes modes,
                  DrawLog &draws) {
  const auto *chosen = torch::autograd::get_current_graph_task_exec_info();
  if (c10::GradMode::is_enabled() || (chosen && !chosen->empty()))
    fail(ATB_KIND_NOT_IMPLEMENTED,
         "a checkpoint works with a plain backward, and not with autograd_grad or create_graph");
  for (Tensor &input : inputs)
    input = input.detach().requires_grad_(input.requires_grad());
  Tensors outputs;
  {
    SegmentDraws same_draws(draws, SegmentDraws::kReplay);
    ModeGuard as_before(this_thread(), modes);
    outputs = segment(inputs);
  }
  if (outputs.size() != gradients.size())
    fail(ATB_KIND_VALUE, "the segment returned another number of tensors when it was run again");
  Tensors roots, seeds;
  for (size_t i = 0; i < outputs.size(); i++)
    if (outputs[i].requires_grad()) {
      roots.push_back(outputs[i]);
      seeds.push_back(gradients[i]);
    }
  if (!roots.empty())
    run_backward(roots, seeds);
  for (Tensor &input : inputs)
    input = Tensor(input.grad());
  return inputs;
}

} // namespace

void function_context_save_for_backward(const FunctionContext &self, at::TensorList tensors) {
  set_in_forward(*self, self->saved, tensors);
}

void function_context_mark_non_differentiable(const FunctionContext &self, at::TensorList outputs) {
  set_in_forward(*self, self->non_differentiable, outputs);
}

void function_context_mark_dirty(const FunctionContext &self, at::TensorList inputs) {
  set_in_forward(*self, self->dirty, inputs);
}

Tensors function_context_saved_tensors(const FunctionContext &self) {
  std::lock_guard<std::mutex> guard(self->lock);
  return self->saved;
}

std::vector<bool> function_context_needs_input_grad(const FunctionContext &self) {
  return self->needs_grad;
}

Tensors apply_function(const ForwardFunction &forward, const BackwardFunction &backward,
                       at::TensorList inputs) {
  auto closures = c10::make_intrusive<Closures>();
  closures->forward = forward;
  closures->backward = [backward](const FunctionContext &context, Tensors gradients) {
    Tensors results;
    for (const Optional<Tensor> &result : backward(context, std::move(gradients)))
      results.push_back(result.value_or(Tensor()));
    return results;
  };
  return apply_closures(closures, inputs);
}

Tensors checkpoint(const Segment &segment, at::TensorList inputs) {
  if (!c10::GradMode::is_enabled())
    return segment(inputs.vec());
  auto closures = c10::make_intrusive<Closures>();
  std::shared_ptr<DrawLog> draws = new_draw_log(inputs);
  closures->forward = [segment, draws](const FunctionContext &context, Tensors given) {
    given.pop_back();
    context->saved = given;
    SegmentDraws noted(*draws, SegmentDraws::kRecord);
    return segment(std::move(given));
  };
  closures->backward = [segment, modes = current_modes(), draws,
                        stand_ins = current_context().stand_ins](const FunctionContext &context,
                                                                 const Tensors &gradients) {
    InContext as_before(with_stand_ins(stand_ins));
    Tensors results = recompute(segment, context->saved, gradients, modes, *draws);
    results.emplace_back();
    return results;
  };
  // With this last input, the weights get their gradients even if no other input wants one.
  Tensors all = inputs.vec();
  all.push_back(at::empty({0}, at::kFloat).requires_grad_());
  return apply_closures(closures, all);
}

} // namespace runtime
} // namespace atb
