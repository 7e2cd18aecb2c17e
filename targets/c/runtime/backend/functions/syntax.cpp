// What Python spells with syntax: brackets and arithmetic.
#include "functions.h"

#include <ATen/ScalarOps.h>
#include <ATen/TensorIndexing.h>
#include <ATen/ops/pow.h>
#include <ATen/ops/remainder.h>
#include <ATen/ops/rsub.h>

namespace atb::runtime {
namespace {

using at::indexing::TensorIndex;

bool is_tensor(const Any &any) {
  return any.value.tag == ATB_HANDLE || is_none(any.value);
}

TensorIndex to_slice(const Any &any) {
  List parts(*any.call, any.value);
  if (parts.size() != 3)
    any.call->refuse(ATB_KIND_VALUE, "has a slice that is not start, stop and step");
  return at::indexing::Slice(as<Optional<c10::SymInt>>(parts[0]),
                             as<Optional<c10::SymInt>>(parts[1]),
                             as<Optional<c10::SymInt>>(parts[2]));
}

TensorIndex to_index(const Any &any) {
  switch (any.value.tag) {
  case ATB_NONE:
    return at::indexing::None;
  case ATB_BOOL:
    return as<bool>(any);
  case ATB_INT:
    return as<c10::SymInt>(any);
  case ATB_HANDLE:
    return as<Tensor>(any);
  case ATB_STRING:
    return as<std::string>(any).c_str(); // libtorch takes only "..."
  case ATB_TUPLE:
    return to_slice(any);
  default:
    if (!is_list(any.value))
      any.call->refuse_type(any.value, "an integer, a slice, a list or a tensor as an index");
    at::IntArrayRef places = as<at::IntArrayRef>(any);
    return from_host({const_cast<int64_t *>(places.data()), places.size() * sizeof(int64_t)},
                     at::kLong, static_cast<int64_t>(places.size()));
  }
}

std::vector<TensorIndex> to_indices(const List &list) {
  std::vector<TensorIndex> indices;
  for (size_t i = 0; i < list.size(); i++) {
    list[i].call->argument(1); // so that an error names the indices
    indices.push_back(to_index(list[i]));
  }
  if (indices.empty())
    indices.emplace_back(at::indexing::Ellipsis);
  return indices;
}

template <class Right> Tensor apply(StringView symbol, const Tensor &left, const Right &right) {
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
  if constexpr (std::is_same_v<Right, Tensor>)
    if (symbol == "@")
      return left.matmul(right);
  fail(ATB_KIND_VALUE, c10::str("these operands have no operator ", symbol));
}

// As Python's __rsub__ and its like.
Tensor apply_reflected(StringView symbol, const at::Scalar &left, const Tensor &right) {
  if (symbol == "-")
    return at::rsub(right, left);
  if (symbol == "/")
    return right.reciprocal().mul(left);
  if (symbol == "%")
    return at::remainder(left, right);
  return symbol == "**" ? at::pow(left, right) : apply(symbol, right, left);
}

// Makes errors name the argument at `index`.
template <class T> const T &operand(const Any &any, int index) {
  any.call->argument(index);
  return as<T>(any);
}

} // namespace

Tensor index_get(const Tensor &self, List indices) {
  return self.index(to_indices(indices));
}

void index_set(const Tensor &self, List indices, Any value) {
  Tensor target = self;
  if (is_tensor(value))
    target.index_put_(to_indices(indices), operand<Tensor>(value, 2));
  else
    target.index_put_(to_indices(indices), operand<at::Scalar>(value, 2));
}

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
