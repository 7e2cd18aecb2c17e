// Each transform adds a level to libtorch's functorch while its function runs.
#pragma once

#include "autodiff.h"

namespace atb::autodiff {

using at::Tensor;
using Function = c10::function_ref<Tensors(Tensors)>;

// A function's outputs, and their graph.
struct Pullback {
  Pullback(Function function, at::TensorList inputs);

  // A gradient for each input. It may be called many times, and under vmap.
  Tensors operator()(at::TensorList cotangents) const;

  Tensors outputs;

private:
  Tensors leaves_, roots_;
};

TwoLists push_forward(Function function, at::TensorList inputs, at::TensorList tangents);

// Over the first dimension of each input.
Tensors map_rows(Function function, at::TensorList inputs);

// decompositions.cpp. Gives libtorch the rules that PyTorch has only in Python.
void add_missing_rules();

} // namespace atb::autodiff
