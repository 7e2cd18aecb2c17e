#include "../core/modes.h"
#include "helpers.h"

#include <torch/csrc/autograd/autograd.h>

namespace atb::runtime {
namespace {

// The engine would sum a larger gradient down to the output's shape, and drop an imaginary part.
void check_gradient(const Tensor &output, const Tensor &gradient, size_t index) {
  if (!gradient.defined()) {
    if (output.requires_grad() && output.is_complex())
      fail(ATB_KIND_RUNTIME, c10::str("output ", index, " is complex, so it needs a gradient"));
    return;
  }
  auto shape_of = [](const Tensor &tensor) {
    return tensor.is_nested() ? c10::str("of a nested tensor") : c10::str(tensor.sizes());
  };
  if (output.is_nested() != gradient.is_nested() || !output.is_same_size(gradient))
    fail(ATB_KIND_RUNTIME, c10::str("gradient ", index, " has the shape ", shape_of(gradient),
                                    ", and its output the shape ", shape_of(output)));
  if (output.is_complex() != gradient.is_complex())
    fail(ATB_KIND_RUNTIME, c10::str("gradient ", index, " is ", dtype_name(gradient.scalar_type()),
                                    ", and its output ", dtype_name(output.scalar_type()),
                                    ": both or neither must be complex"));
}

} // namespace

bool requires_grad(const Tensor &self) {
  return self.requires_grad();
}

void backward(const Tensor &self, const Optional<Tensor> &gradient, Optional<bool> retain_graph,
              bool create_graph) {
  check_gradient(self, gradient.value_or(Tensor()), 0);
  ForeignCode guard;
  torch::autograd::backward({self}, {gradient.value_or(Tensor())}, retain_graph, create_graph);
}

// `grad()` would print a warning for a tensor that is no leaf.
Tensor grad(const Tensor &self) {
  return self.requires_grad() && !self.is_leaf() && !self.retains_grad() ? Tensor() : self.grad();
}

void clear_grad(const Tensor &self) {
  if (grad(self).defined())
    self.mutable_grad().reset();
}

std::vector<Tensor> autograd_grad(at::TensorList outputs, at::TensorList inputs,
                                  const Optional<OptionalTensors> &grad_outputs,
                                  Optional<bool> retain_graph, bool create_graph,
                                  bool allow_unused) {
  if (outputs.empty() || inputs.empty())
    fail(ATB_KIND_VALUE, "there must be at least one output and one input");
  if (grad_outputs && grad_outputs->size() != outputs.size())
    fail(ATB_KIND_RUNTIME, c10::str("there are ", outputs.size(), " outputs, but ",
                                    grad_outputs->size(), " gradients"));
  std::vector<Tensor> gradients(outputs.size());
  for (size_t i = 0; i < outputs.size(); i++) {
    if (grad_outputs)
      gradients[i] = grad_outputs->get(i).value_or(Tensor());
    check_gradient(outputs[i], gradients[i], i);
  }
  ForeignCode guard;
  return torch::autograd::grad(outputs.vec(), inputs.vec(), gradients, retain_graph, create_graph,
                               allow_unused);
}

} // namespace atb::runtime
