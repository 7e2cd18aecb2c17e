#include "levels.h"

#include "../../core/graphs.h"
#include "../../core/wrapped.h"
#include "../../functions/helpers.h"

#include <ATen/core/List.h>
#include <ATen/functorch/BatchedTensorImpl.h>
#include <ATen/functorch/DynamicLayer.h>
#include <ATen/functorch/TensorWrapper.h>
#include <ATen/ops/_make_dual.h>
#include <ATen/ops/_unpack_dual.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>
#include <torch/csrc/autograd/autograd.h>

namespace atb::autodiff {
namespace {

namespace functorch = at::functorch;
using functorch::RandomnessType;
using functorch::TransformType;

class Level {
public:
  explicit Level(int64_t pushed) : number(pushed) {}
  ~Level() { functorch::popDynamicLayerAndDeleteMetadata(); }
  Level(const Level &) = delete;
  Level &operator=(const Level &) = delete;

  Tensors unwrap(Tensors tensors) const {
    for (Tensor &tensor : tensors)
      if (auto *wrapper = functorch::maybeGetTensorWrapper(tensor);
          wrapper && wrapper->level() == number)
        tensor = Tensor(wrapper->value());
    return tensors;
  }

  const int64_t number;
};

// A transform works in any mode. What it gives keeps a graph only if the caller's mode would.
class AutogradOn {
public:
  AutogradOn() {
    add_missing_rules();
    if (c10::InferenceMode::is_enabled())
      outside_inference_.emplace(false);
    c10::GradMode::set_enabled(had_grad);
  }

  const bool had_grad = c10::GradMode::is_enabled();

private:
  Optional<c10::InferenceMode> outside_inference_;
};

int64_t push_grad_level(bool had_grad) {
  return functorch::initAndPushDynamicLayer(TransformType::Grad, {}, {}, had_grad);
}

// libtorch has one level of tangents for the process. Each jvp's are on wrappers of its own, so
// all that run at a time can share it.
class Tangents {
public:
  Tangents() {
    std::lock_guard<std::mutex> lock(mutex());
    if (!users)
      number = torch::autograd::forward_ad::enter_dual_level();
    users++;
  }
  ~Tangents() {
    std::lock_guard<std::mutex> lock(mutex());
    if (!--users)
      torch::autograd::forward_ad::exit_dual_level(number);
  }
  Tangents(const Tangents &) = delete;
  Tangents &operator=(const Tangents &) = delete;

  int64_t level() const { return static_cast<int64_t>(number); }

private:
  static std::mutex &mutex() {
    static std::mutex &made = new_process_mutex();
    return made;
  }

  static inline uint64_t number = 0, users = 0;
};

void require_differentiable(at::TensorList tensors, const char *what) {
  if (tensors.empty())
    fail(ATB_KIND_VALUE, c10::str("there must be at least one ", what));
  for (size_t i = 0; i < tensors.size(); i++)
    if (!tensors[i].is_floating_point() && !tensors[i].is_complex())
      fail(ATB_KIND_TYPE,
           c10::str(what, " ", i, " is ", runtime::dtype_name(tensors[i].scalar_type()),
                    ", which has no derivative. Let the function capture what is only data"));
}

void require_one_each(at::TensorList given, const char *what, at::TensorList of,
                      const char *whose) {
  if (given.size() != of.size())
    fail(ATB_KIND_VALUE,
         c10::str("there are ", given.size(), " ", what, "s for ", of.size(), " ", whose, "s"));
  for (size_t i = 0; i < of.size(); i++)
    if (given[i].sizes() != of[i].sizes())
      fail(ATB_KIND_VALUE, c10::str(what, " ", i, " has the shape ", given[i].sizes(), ", and its ",
                                    whose, " the shape ", of[i].sizes()));
}

// A tensor that was made in inference mode can be in no graph.
Tensor usable(const Tensor &tensor) {
  return tensor.is_inference() ? tensor.clone() : tensor;
}

Tensors as_leaves(at::TensorList inputs, const Level &level) {
  Tensors leaves;
  for (const Tensor &input : inputs) {
    leaves.push_back(functorch::makeTensorWrapper(input, level.number));
    leaves.back().set_requires_grad(true);
  }
  return leaves;
}

Tensors all_usable(at::TensorList inputs) {
  require_differentiable(inputs, "input");
  Tensors all;
  for (const Tensor &input : inputs)
    all.push_back(usable(input));
  return all;
}

// With no cotangents, the one root is a scalar. What no root depends on has a gradient of zero.
Tensors gradients_of(at::TensorList roots, at::TensorList cotangents, at::TensorList leaves) {
  Tensors live, gradients(leaves.size());
  OptionalTensors seeds;
  for (size_t i = 0; i < roots.size(); i++)
    if (roots[i].requires_grad()) {
      number_new_nodes(this_thread(), roots[i]);
      live.push_back(roots[i]);
      seeds.push_back(cotangents.empty() ? Optional<Tensor>() : cotangents[i]);
    }
  if (!live.empty())
    gradients =
        runtime::autograd_grad(live, leaves, seeds, true, c10::GradMode::is_enabled(), true);
  for (size_t i = 0; i < leaves.size(); i++)
    gradients[i] =
        functorch::unwrapIfDead(gradients[i].defined() ? gradients[i] : at::zeros_like(leaves[i]));
  return gradients;
}

TwoLists differentiate(const TensorFunction &function, at::TensorList inputs, bool takes_others) {
  AutogradOn modes;
  Tensors given = all_usable(inputs);
  Level level(push_grad_level(modes.had_grad));
  c10::AutoGradMode with_grad(true);
  Tensors leaves = as_leaves(given, level), outputs = function(leaves);
  if (outputs.empty() || (outputs.size() > 1 && !takes_others))
    fail(ATB_KIND_VALUE, c10::str("the function must return one tensor, and returned ",
                                  outputs.size(), ". grad_and_value passes others through"));
  if (outputs[0].dim())
    fail(ATB_KIND_VALUE, c10::str("the function must return a scalar, and returned the shape ",
                                  outputs[0].sizes(), ". Sum it, or use vjp or jacobian"));
  return {level.unwrap(gradients_of(outputs[0], {}, leaves)), level.unwrap(outputs)};
}

Tensors map_along(Function function, at::TensorList inputs, at::IntArrayRef dims, int64_t out_dim,
                  RandomnessType randomness) {
  if (inputs.empty())
    fail(ATB_KIND_VALUE, "there must be at least one input");
  if (dims.size() != 1 && dims.size() != inputs.size())
    fail(ATB_KIND_VALUE,
         c10::str("in_dims has ", dims.size(), " items for ", inputs.size(), " inputs"));
  std::vector<int64_t> along;
  for (size_t i = 0; i < inputs.size(); i++) {
    int64_t dim = dims[i % dims.size()], rank = inputs[i].dim();
    if (dim < -rank || dim >= rank)
      fail(ATB_KIND_VALUE, c10::str("input ", i, " has the shape ", inputs[i].sizes(),
                                    ", and so no dimension ", dim, " to map over"));
    along.push_back(dim < 0 ? dim + rank : dim);
    if (inputs[i].size(dim) != inputs[0].size(along[0]))
      fail(ATB_KIND_VALUE, c10::str("input ", i, " has a batch of ", inputs[i].size(dim),
                                    ", and input 0 one of ", inputs[0].size(along[0])));
  }
  add_missing_rules();
  int64_t size = inputs[0].size(along[0]);
  Level level(functorch::initAndPushDynamicLayer(TransformType::Vmap, size, randomness));
  Tensors rows;
  for (size_t i = 0; i < inputs.size(); i++)
    rows.push_back(functorch::addBatchDim(inputs[i], along[i], level.number));
  Tensors outputs = function(std::move(rows));
  for (Tensor &output : outputs)
    output = without_batch(output, level.number, size, out_dim);
  return outputs;
}

} // namespace

Pullback::Pullback(Function function, at::TensorList inputs) {
  AutogradOn modes;
  Tensors given = all_usable(inputs);
  Level level(push_grad_level(modes.had_grad));
  c10::AutoGradMode with_grad(true);
  leaves_ = as_leaves(given, level);
  roots_ = function(leaves_);
  require_differentiable(roots_, "output");
  outputs = level.unwrap(roots_);
}

Tensors Pullback::operator()(at::TensorList cotangents) const {
  require_one_each(cotangents, "cotangent", outputs, "output");
  AutogradOn modes;
  return gradients_of(roots_, cotangents, leaves_);
}

TwoLists push_forward(Function function, at::TensorList inputs, at::TensorList tangents) {
  require_one_each(tangents, "tangent", inputs, "input");
  require_differentiable(tangents, "tangent");
  AutogradOn modes;
  Tensors given = all_usable(inputs), directions = all_usable(tangents), values, slopes;
  bool had_tangents = c10::AutogradState::get_tls_state().get_fw_grad_mode();
  Tangents shared;
  Level level(functorch::initAndPushDynamicLayer(TransformType::Jvp, {}, {}, {}, had_tangents));
  c10::AutoFwGradMode with_tangents(true);
  for (size_t i = 0; i < given.size(); i++)
    given[i] = at::_make_dual(given[i], directions[i], shared.level());
  for (const Tensor &output : function(std::move(given))) {
    auto [value, slope] = at::_unpack_dual(output, shared.level());
    values.push_back(value);
    slopes.push_back(slope.defined() ? slope : at::zeros_like(value));
  }
  return {level.unwrap(std::move(values)), level.unwrap(std::move(slopes))};
}

Tensors map_rows(Function function, at::TensorList inputs) {
  return map_along(function, inputs, {0}, 0, RandomnessType::Error);
}

Tensors grad(const TensorFunction &function, at::TensorList inputs) {
  return std::get<0>(differentiate(function, inputs, false));
}

TwoLists grad_and_value(const TensorFunction &function, at::TensorList inputs) {
  return differentiate(function, inputs, true);
}

TwoLists vjp(const TensorFunction &function, at::TensorList inputs, at::TensorList cotangents) {
  Pullback pullback(function, inputs);
  return {pullback.outputs, pullback(cotangents)};
}

TwoLists jvp(const TensorFunction &function, at::TensorList inputs, at::TensorList tangents) {
  return push_forward(function, inputs, tangents);
}

Tensors vmap(const TensorFunction &function, at::TensorList inputs, at::OptionalIntArrayRef in_dims,
             int64_t out_dim, const std::string &randomness) {
  if (randomness != "error" && randomness != "same" && randomness != "different")
    fail(ATB_KIND_VALUE,
         "randomness must be \"error\", \"same\" or \"different\", not \"" + randomness + "\"");
  RandomnessType kind = randomness == "error"  ? RandomnessType::Error
                        : randomness == "same" ? RandomnessType::Same
                                               : RandomnessType::Different;
  const int64_t first = 0;
  return map_along(function, inputs, in_dims.value_or(at::IntArrayRef(first)), out_dim, kind);
}

} // namespace atb::autodiff
