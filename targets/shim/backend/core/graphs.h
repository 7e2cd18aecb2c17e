// What the shim does to autograd's graphs.
//
// libtorch numbers the nodes that each thread makes, and backward adds gradients up in the order of
// those numbers. A task that changed thread would so get other bits on each run. The shim therefore
// numbers each call's nodes again, from one count for the whole process.
#pragma once

#include "threads.h"

#include <ATen/core/Tensor.h>

namespace atb {

// Numbers the nodes behind a tensor that the call has made or written to.
void number_new_nodes(Thread &thread, const at::Tensor &tensor);

// For a GraphClaim: the graph's nodes, and the values and gradients of its leaves.
void list_graph_keys(at::TensorList roots, ClaimKeys &keys);

std::vector<at::Tensor> leaves_of(at::TensorList roots);

// libtorch takes the gradient of an operator that has none to be zero, with only a warning. This
// tells whether a result is such an operator's.
bool lacks_gradient(const at::Tensor &result);

// Has backward fail when it reaches the tensor's node, with the operator's name.
void refuse_gradient(const at::Tensor &tensor, const std::string &operator_name);

} // namespace atb
