// The functions of libtorch-decls/runtime/gradients.yaml.
#pragma once

#include "../core/callbacks.h"
#include "functions.h"

namespace atb {

struct FunctionState;
struct HookState {
  std::function<void()> remove;
};
using FunctionContext = std::shared_ptr<FunctionState>;
using Hook = std::shared_ptr<HookState>;
template <> inline constexpr const char *kObjectName<FunctionContext> = "a function's context";
template <> inline constexpr const char *kObjectName<Hook> = "a hook";

namespace runtime {

using Tensors = std::vector<Tensor>;
using ForwardFunction = Callback<Tensors(FunctionContext, Tensors)>;
using BackwardFunction = Callback<std::vector<Optional<Tensor>>(FunctionContext, Tensors)>;
using GradientHook = Callback<Optional<Tensor>(Tensor)>;
using TensorFunction = Callback<Tensors(Tensors)>;
using Block = Callback<void()>;
using Segment = Callback<Tensors(Tensors)>;

void function_context_save_for_backward(const FunctionContext &self, at::TensorList tensors);
Tensors function_context_saved_tensors(const FunctionContext &self);
std::vector<bool> function_context_needs_input_grad(const FunctionContext &self);
void function_context_mark_non_differentiable(const FunctionContext &self, at::TensorList outputs);
void function_context_mark_dirty(const FunctionContext &self, at::TensorList inputs);
Tensors apply_function(const ForwardFunction &forward, const BackwardFunction &backward,
                       at::TensorList inputs);
Hook register_hook(const Tensor &self, const GradientHook &hook);
void hook_remove(const Hook &self);
Tensors checkpoint(const Segment &segment, at::TensorList inputs);

} // namespace runtime
} // namespace atb
