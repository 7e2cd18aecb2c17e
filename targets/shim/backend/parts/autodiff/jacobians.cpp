// A Jacobian is vjp or jvp, mapped over the rows of an identity matrix.
#include "levels.h"

namespace atb::autodiff {
namespace {

void require_real(at::TensorList tensors, const char *what) {
  for (size_t i = 0; i < tensors.size(); i++)
    if (tensors[i].is_complex())
      fail(ATB_KIND_TYPE, c10::str(what, " ", i, " is complex. Use its view_as_real"));
}

std::vector<int64_t> counts_of(at::TensorList tensors) {
  std::vector<int64_t> counts;
  for (const Tensor &tensor : tensors)
    counts.push_back(tensor.numel());
  return counts;
}

std::vector<int64_t> joined(at::IntArrayRef first, at::IntArrayRef second) {
  std::vector<int64_t> sizes = first.vec();
  sizes.insert(sizes.end(), second.begin(), second.end());
  return sizes;
}

// The identity over all their elements, with its columns split among them and shaped like them.
Tensors identity_over(at::TensorList tensors) {
  int64_t total = 0, before = 0;
  for (const Tensor &tensor : tensors)
    total += tensor.numel();
  Tensors columns;
  for (const Tensor &tensor : tensors) {
    Tensor own = tensor.new_zeros({total, tensor.numel()});
    own.diagonal(-before).fill_(1);
    columns.push_back(own.view(joined(total, tensor.sizes())));
    before += tensor.numel();
  }
  return columns;
}

Blocks in_reverse(Function function, at::TensorList inputs) {
  require_real(inputs, "input");
  Pullback pullback(function, inputs);
  const Tensors &outputs = pullback.outputs;
  require_real(outputs, "output");
  Blocks blocks(outputs.size());
  Tensors rows = map_rows(pullback, identity_over(outputs));
  for (size_t in = 0; in < inputs.size(); in++) {
    Tensors pieces = rows[in].split_with_sizes(counts_of(outputs));
    for (size_t out = 0; out < outputs.size(); out++)
      blocks[out].push_back(pieces[out].reshape(joined(outputs[out].sizes(), inputs[in].sizes())));
  }
  return blocks;
}

Blocks going_forward(Function function, at::TensorList inputs) {
  require_real(inputs, "input");
  auto slopes_along = [&](const Tensors &tangents) {
    auto [values, slopes] = push_forward(function, inputs, tangents);
    require_real(values, "output");
    return slopes;
  };
  Blocks blocks;
  for (const Tensor &slopes : map_rows(slopes_along, identity_over(inputs))) {
    Tensors pieces = slopes.movedim(0, -1).split_with_sizes(counts_of(inputs), -1);
    for (size_t in = 0; in < inputs.size(); in++)
      pieces[in] = pieces[in].reshape(joined(slopes.sizes().slice(1), inputs[in].sizes()));
    blocks.push_back(std::move(pieces));
  }
  return blocks;
}

} // namespace

Blocks jacobian(const TensorFunction &function, at::TensorList inputs, bool forward_mode) {
  return forward_mode ? going_forward(function, inputs) : in_reverse(function, inputs);
}

Blocks hessian(const TensorFunction &function, at::TensorList inputs) {
  auto first_derivatives = [&](const Tensors &at) {
    Blocks blocks = in_reverse(function, at);
    if (blocks.size() != 1)
      fail(ATB_KIND_VALUE,
           c10::str("the function must return one tensor, and returned ", blocks.size()));
    return blocks[0];
  };
  return going_forward(first_derivatives, inputs);
}

} // namespace atb::autodiff
