// From items to a batch, which has one contiguous tensor for each of an item's.
#include "../../functions/helpers.h"
#include "plan.h"

#include <ATen/ops/empty.h>

namespace atb::datasets {
namespace {

std::string describe_field(const at::Tensor &tensor) {
  return c10::str(runtime::dtype_name(tensor.scalar_type()), tensor.sizes());
}

// With the batch as its first size.
std::vector<int64_t> shape_for_all(const Plan &plan, const std::vector<Tensors> &items,
                                   size_t field, at::IntArrayRef indices) {
  const at::Tensor &first = items[0][field];
  std::vector<int64_t> shape = first.sizes().vec();
  for (size_t i = 1; i < items.size(); i++) {
    const at::Tensor &other = items[i][field];
    bool can_be_padded = other.dim() == first.dim() && other.dtype() == first.dtype();
    if (!can_be_padded || (!plan.padding_value && other.sizes() != first.sizes()))
      fail(ATB_KIND_VALUE,
           c10::str("the items ", indices[0], " and ", indices[i],
                    " cannot be in one batch, since one has ", describe_field(first),
                    " where the other has ", describe_field(other),
                    can_be_padded ? ". Resize them, or give the loader a padding_value" : ""));
    for (int64_t d = 0; d < other.dim(); d++)
      shape[d] = std::max(shape[d], other.size(d));
  }
  shape.insert(shape.begin(), static_cast<int64_t>(items.size()));
  return shape;
}

} // namespace

Tensors collate(const Plan &plan, const std::vector<Tensors> &items, at::IntArrayRef indices) {
  for (size_t i = 0; i < items.size(); i++) {
    if (items[i].empty())
      fail(ATB_KIND_VALUE, c10::str("the item ", indices[i], " has no tensor"));
    if (items[i].size() != items[0].size())
      fail(ATB_KIND_VALUE,
           c10::str("the item ", indices[i], " has ", items[i].size(), " tensors, but the item ",
                    indices[0], " has ", items[0].size()));
  }
  Tensors batch;
  for (size_t field = 0; field < items[0].size(); field++) {
    at::Tensor all =
        at::empty(shape_for_all(plan, items, field, indices), items[0][field].options());
    for (size_t i = 0; i < items.size(); i++) {
      const at::Tensor &own = items[i][field];
      at::Tensor row = all.select(0, static_cast<int64_t>(i));
      if (plan.padding_value && row.sizes() != own.sizes()) {
        row.fill_(*plan.padding_value);
        for (int64_t d = 0; d < own.dim(); d++)
          row = row.narrow(d, 0, own.size(d));
      }
      row.copy_(own);
    }
    batch.push_back(all);
  }
  return batch;
}

} // namespace atb::datasets
