// grad for a lazy language, in two calls. A level of functorch belongs to a thread and to a span of
// time, and a lazy value may be computed outside both. Autograd's graph travels with the tensors.
#include "../../core/graphs.h"
#include "../../functions/helpers.h"
#include "autodiff.h"

#include <ATen/ops/zeros_like.h>

#include <unordered_set>

namespace atb::autodiff {
namespace {

// Whether the output depends on a variable of an enclosing call, which is still open.
bool is_nested(const at::Tensor &output, at::TensorList variables) {
  std::unordered_set<const c10::TensorImpl *> own;
  for (const at::Tensor &variable : variables)
    own.insert(variable.unsafeGetTensorImpl());
  Tensors leaves = leaves_of({output});
  return std::any_of(leaves.begin(), leaves.end(), [&](const at::Tensor &leaf) {
    return leaf.requires_grad() && !own.count(leaf.unsafeGetTensorImpl());
  });
}

} // namespace

// Each is a new node, so that the gradient tells it from the input wherever the function mentions
// that.
Tensors open_variables(at::TensorList inputs) {
  Tensors variables;
  for (const at::Tensor &input : inputs) {
    if (!input.is_floating_point() && !input.is_complex())
      fail(ATB_KIND_TYPE,
           "a tensor of " + runtime::dtype_name(input.scalar_type()) + " has no gradient");
    variables.push_back(input.requires_grad() ? input.alias() : input.detach().requires_grad_());
  }
  return variables;
}

std::tuple<at::Tensor, Tensors> close_variables(const at::Tensor &output,
                                                at::TensorList variables) {
  if (output.numel() != 1)
    fail(ATB_KIND_VALUE,
         c10::str("the function must give one number, and gave the shape ", output.sizes()));
  bool nested = output.requires_grad() && is_nested(output, variables);
  Tensors gradients(variables.size());
  if (output.requires_grad() && !variables.empty())
    gradients = runtime::autograd_grad({output}, variables, {}, nested, nested, true);
  at::Tensor value = nested ? output : output.detach();
  for (size_t i = 0; i < variables.size(); i++) {
    if (!gradients[i].defined())
      gradients[i] = at::zeros_like(variables[i]);
    if (variables[i].is_leaf())
      variables[i].set_requires_grad(false);
  }
  return {value, gradients};
}

} // namespace atb::autodiff
