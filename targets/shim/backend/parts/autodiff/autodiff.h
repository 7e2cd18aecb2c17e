// The functions of the namespace autodiff, as libtorch-decls/runtime/autodiff.yaml declares them.
#pragma once

#include "../../functions/custom_gradients.h"

namespace atb::autodiff {

using runtime::TensorFunction;
using runtime::Tensors;
using TwoLists = std::tuple<Tensors, Tensors>;
using Blocks = std::vector<Tensors>;

// levels.cpp
Tensors grad(const TensorFunction &function, at::TensorList inputs);
TwoLists grad_and_value(const TensorFunction &function, at::TensorList inputs);
TwoLists vjp(const TensorFunction &function, at::TensorList inputs, at::TensorList cotangents);
TwoLists jvp(const TensorFunction &function, at::TensorList inputs, at::TensorList tangents);
Tensors vmap(const TensorFunction &function, at::TensorList inputs, at::OptionalIntArrayRef in_dims,
             int64_t out_dim, const std::string &randomness);

// variables.cpp
Tensors open_variables(at::TensorList inputs);
std::tuple<at::Tensor, Tensors> close_variables(const at::Tensor &output, at::TensorList variables);

// jacobians.cpp
Blocks jacobian(const TensorFunction &function, at::TensorList inputs, bool forward_mode);
Blocks hessian(const TensorFunction &function, at::TensorList inputs);

} // namespace atb::autodiff
