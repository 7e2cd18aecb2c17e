#include "functions.h"

#include <torch/csrc/autograd/autograd.h>

namespace atb::runtime {

bool requires_grad(const Tensor &self) {
  return self.requires_grad();
}

void backward(const Tensor &self, const Optional<Tensor> &gradient, Optional<bool> retain_graph,
              bool create_graph) {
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
  std::vector<Tensor> gradients;
  for (size_t i = 0; grad_outputs && i < grad_outputs->size(); i++)
    gradients.push_back(grad_outputs->get(i).value_or(Tensor()));
  return torch::autograd::grad(outputs.vec(), inputs.vec(), gradients, retain_graph, create_graph,
                               allow_unused);
}

} // namespace atb::runtime
