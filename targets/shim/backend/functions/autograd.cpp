#include "../core/graphs.h"
#include "../core/modes.h"
#include "backward.h"
#include "helpers.h"

#include <c10/util/ScopeExit.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/autograd/engine.h>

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

using Endings = std::vector<std::function<void()>>;

// Those of the pass that this thread runs inside another, as a checkpoint does.
thread_local Endings *nested_endings = nullptr;

// `grad()` would print a warning for a tensor that is no leaf.
bool keeps_gradient(const Tensor &tensor) {
  return !tensor.requires_grad() || tensor.is_leaf() || tensor.retains_grad();
}

} // namespace

void run_backward(const std::vector<Tensor> &roots, const std::vector<Tensor> &gradients,
                  Optional<bool> retain_graph, bool create_graph) {
  bool is_nested = torch::autograd::get_current_graph_task_id() != -1;
  if (auto *prepare = before_backward.load(); prepare && !is_nested)
    prepare();
  Endings endings;
  {
    Endings *outer = std::exchange(nested_endings, is_nested ? &endings : nullptr);
    auto restore = c10::make_scope_exit([&] { nested_endings = outer; });
    auto list_keys = [&](ClaimKeys &keys) { list_graph_keys(roots, keys); };
    GraphClaim claim(list_keys);
    ForeignCode guard;
    torch::autograd::backward(roots, gradients, retain_graph, create_graph);
    if (create_graph)
      for (const Tensor &leaf : leaves_of(roots))
        if (leaf.grad().defined())
          number_new_nodes(this_thread(), leaf.grad());
  }
  for (auto &finish : endings)
    at_end_of_backward(std::move(finish));
}

void at_end_of_backward(std::function<void()> finish) {
  if (nested_endings)
    nested_endings->push_back(std::move(finish));
  else
    torch::autograd::Engine::get_default_engine().queue_callback(std::move(finish));
}

bool requires_grad(const Tensor &self) {
  return self.requires_grad();
}

void backward(const Tensor &self, const Optional<Tensor> &gradient, Optional<bool> retain_graph,
              bool create_graph) {
  check_gradient(self, gradient.value_or(Tensor()), 0);
  run_backward({self}, {gradient.value_or(Tensor())}, retain_graph, create_graph);
}

// Even reading needs the gradient alone, since backward may be replacing it.
Tensor grad(const Tensor &self) {
  WriteClaim alone(ClaimKeys().add_gradient(self));
  return keeps_gradient(self) ? self.grad() : Tensor();
}

void set_grad(const Tensor &self, const Tensor &gradient) {
  WriteClaim alone(ClaimKeys().add_gradient(self));
  if (!keeps_gradient(self))
    fail(ATB_KIND_VALUE,
         "the result of an operator keeps no gradient; call retain_grad on it first");
  if (gradient.is_same(self))
    fail(ATB_KIND_RUNTIME, "a tensor cannot be its own gradient");
  auto describe = [](const Tensor &tensor) {
    return c10::str(dtype_name(tensor.scalar_type()), " ", tensor.sizes(), " on ", tensor.device());
  };
  if (gradient.dtype() != self.dtype() || gradient.device() != self.device() ||
      gradient.sizes() != self.sizes() ||
      (gradient.layout() != self.layout() && !gradient.is_sparse()))
    fail(ATB_KIND_RUNTIME, c10::str("the gradient is ", describe(gradient), ", but the tensor is ",
                                    describe(self), "; their layouts must agree too"));
  self.mutable_grad() = gradient;
}

void clear_grad(const Tensor &self) {
  WriteClaim alone(ClaimKeys().add_gradient(self));
  if (keeps_gradient(self) && self.grad().defined())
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
  auto list_keys = [&](ClaimKeys &keys) { list_graph_keys(outputs, keys); };
  GraphClaim claim(list_keys);
  ForeignCode guard;
  return torch::autograd::grad(outputs.vec(), inputs.vec(), gradients, retain_graph, create_graph,
                               allow_unused);
}

} // namespace atb::runtime
