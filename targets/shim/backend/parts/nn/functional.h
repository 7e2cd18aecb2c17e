// The functions of the namespace functional, as libtorch-decls/runtime/functional*.yaml declares
// them.
#pragma once

#include "nn.h"

namespace atb::functional {

// Each serves several functions, which it tells apart by the name of the call.
at::Tensor apply_layer(Call &call);
nn::TwoTensors apply_with_indices(Call &call);

at::Tensor normalize(const at::Tensor &input, double p, int64_t dim, double eps);
at::Tensor gumbel_softmax(const at::Tensor &logits, double tau, bool hard, int64_t dim);
at::Tensor pad(const at::Tensor &input, at::IntArrayRef amounts, const std::string &mode,
               Optional<double> value);
at::Tensor grid_sample(const at::Tensor &input, const at::Tensor &grid, const std::string &mode,
                       const std::string &padding_mode, bool align_corners);
at::Tensor affine_grid(const at::Tensor &theta, at::IntArrayRef size, bool align_corners);

} // namespace atb::functional
