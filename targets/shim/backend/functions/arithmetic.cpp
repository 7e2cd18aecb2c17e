// Python's arithmetic operators.
#include "helpers.h"

#include <ATen/ScalarOps.h>
#include <ATen/ops/pow.h>
#include <ATen/ops/remainder.h>
#include <ATen/ops/rsub.h>

namespace atb::runtime {
namespace {

Tensor apply(StringView symbol, const Tensor &left, const Tensor &right) {
  if (symbol == "+")
    return left.add(right);
  if (symbol == "-")
    return left.sub(right);
  if (symbol == "*")
    return left.mul(right);
  if (symbol == "/")
    return left.div(right);
  if (symbol == "%")
    return left.remainder(right);
  if (symbol == "**")
    return left.pow(right);
  if (symbol == "@")
    return left.matmul(right);
  fail(ATB_KIND_VALUE, c10::str("these operands have no operator ", symbol));
}

// Python wraps the number in a tensor for the four basic operators, whose overloads for tensors
// more layouts have.
Tensor apply(StringView symbol, const Tensor &left, const at::Scalar &right) {
  if (symbol == "%")
    return left.remainder(right);
  if (symbol == "**")
    return left.pow(right);
  if (symbol == "@")
    fail(ATB_KIND_VALUE, "these operands have no operator @");
  return apply(symbol, left, at::native::wrapped_scalar_tensor(right));
}

// As Python's __rsub__ and its like.
Tensor apply_reflected(StringView symbol, const at::Scalar &left, const Tensor &right) {
  if (symbol == "-")
    return at::rsub(right, left);
  if (symbol == "/")
    return apply("*", right.reciprocal(), left);
  if (symbol == "%")
    return at::remainder(left, right);
  return symbol == "**" ? at::pow(left, right) : apply(symbol, right, left);
}

} // namespace

Tensor arithmetic(StringView symbol, Any left, Any right) {
  if (!is_tensor(left))
    return apply_reflected(symbol, operand<at::Scalar>(left, 1), operand<Tensor>(right, 2));
  if (!is_tensor(right))
    return apply(symbol, operand<Tensor>(left, 1), operand<at::Scalar>(right, 2));
  return apply(symbol, operand<Tensor>(left, 1), operand<Tensor>(right, 2));
}

Tensor arithmetic_negate(const Tensor &operand) {
  return operand.neg();
}

} // namespace atb::runtime
