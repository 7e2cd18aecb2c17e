// Python's brackets.
#include "../core/recording.h"
#include "helpers.h"

#include <ATen/TensorIndexing.h>
#include <ATen/ops/scalar_tensor.h>

namespace atb::runtime {
namespace {

using at::indexing::TensorIndex;
using Indices = c10::SmallVector<TensorIndex, 4>;

TensorIndex to_slice(const Any &any) {
  List parts(*any.call, any.value);
  if (parts.size() != 3)
    any.call->refuse(ATB_KIND_VALUE, "has a slice that is not start, stop and step");
  return at::indexing::Slice(as<Optional<c10::SymInt>>(parts[0]),
                             as<Optional<c10::SymInt>>(parts[1]),
                             as<Optional<c10::SymInt>>(parts[2]));
}

// A list as an index, which may be nested. It is a mask if it holds nothing but bools.
class ListIndex {
public:
  explicit ListIndex(const Any &list) { add(list, 0); }

  Tensor tensor() {
    Tensor places = from_host({items_.data(), items_.size() * sizeof(int64_t)}, at::kLong, shape_);
    return only_bools_ && !items_.empty() ? places.to(at::kBool) : places;
  }

private:
  static constexpr size_t kDeepest = 64;

  void add(const Any &any, size_t depth) {
    bool is_leaf = !is_list(any.value);
    auto size = is_leaf ? 0 : static_cast<int64_t>(List(*any.call, any.value).size());
    if (!is_leaf && depth == shape_.size() && items_.empty() && depth < kDeepest)
      shape_.push_back(size);
    if (is_leaf ? depth != shape_.size() : depth >= shape_.size() || shape_[depth] != size)
      any.call->refuse(ATB_KIND_VALUE, "has a nested list whose rows differ in length or depth");
    if (is_leaf) {
      only_bools_ = only_bools_ && any.value.tag == ATB_BOOL;
      items_.push_back(any.value.tag == ATB_BOOL ? as<bool>(any) : as<int64_t>(any));
    }
    for (int64_t i = 0; i < size; i++)
      add(List(*any.call, any.value)[i], depth + 1);
  }

  std::vector<int64_t> shape_, items_;
  bool only_bools_ = true;
};

TensorIndex to_index(const Any &any) {
  switch (any.value.tag) {
  case ATB_NONE:
    return at::indexing::None;
  case ATB_BOOL:
    return as<bool>(any);
  case ATB_INT:
  case ATB_UNSIGNED:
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
    return ListIndex(any).tensor();
  }
}

Indices to_indices(const Tensor &self, const List &list) {
  Indices indices;
  for (size_t i = 0; i < list.size(); i++) {
    list[i].call->argument(1); // so that an error names the indices
    indices.push_back(to_index(list[i]));
  }
  if (indices.empty())
    indices.emplace_back(at::indexing::Ellipsis);
  // libtorch leaves this out for a nested tensor.
  if (self.is_nested() && at::indexing::impl::count_specified_dimensions(indices) > self.dim())
    fail(ATB_KIND_INDEX, c10::str("too many indices for tensor of dimension ", self.dim()));
  return indices;
}

// libtorch's own assignment asks for the sizes, which a nested tensor does not have.
void assign_to_nested(const Tensor &self, const Indices &indices, const Any &value) {
  for (const TensorIndex &index : indices)
    if (index.is_tensor() || index.is_boolean())
      fail(ATB_KIND_NOT_IMPLEMENTED, "a nested tensor can be assigned to only through a view");
  Tensor view = self.index(indices);
  if (is_tensor(value))
    at::indexing::copy_to(view, operand<Tensor>(value, 2));
  else
    view.fill_(operand<at::Scalar>(value, 2));
}

} // namespace

// libtorch skips a slice that takes everything, which a recording would need at another size.
Tensor index_get(const Tensor &self, List indices) {
  if (is_recording())
    return at::indexing::get_item(self, to_indices(self, indices), true);
  return self.index(to_indices(self, indices));
}

void index_set(const Tensor &self, List indices, Any value) {
  if (self.layout() != at::kStrided && !self.is_mkldnn())
    fail(ATB_KIND_TYPE, "a sparse tensor cannot be assigned to");
  if (self.is_nested())
    return assign_to_nested(self, to_indices(self, indices), value);
  if (is_recording())
    return at::indexing::set_item(
        self, to_indices(self, indices),
        is_tensor(value) ? operand<Tensor>(value, 2)
                         : at::scalar_tensor(operand<at::Scalar>(value, 2), self.options()),
        true);
  Tensor target = self;
  if (is_tensor(value))
    target.index_put_(to_indices(self, indices), operand<Tensor>(value, 2));
  else
    target.index_put_(to_indices(self, indices), operand<at::Scalar>(value, 2));
}

} // namespace atb::runtime
