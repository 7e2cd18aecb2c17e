#include "buckets.h"

#include <ATen/core/IListRef.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>

#include <algorithm>
#include <numeric>

namespace atb::dist {
namespace {

constexpr size_t kReplicationBytes = 250 << 20;

Tensor tensor_of(const std::vector<int64_t> &numbers, const Tensor &like, at::ScalarType dtype) {
  return at::tensor(numbers, at::kLong).to(like.device(), dtype);
}

std::vector<int64_t> numbers_of(const Tensor &tensor) {
  Tensor host = tensor.to(at::kCPU, at::kLong).contiguous();
  return {host.data_ptr<int64_t>(), host.data_ptr<int64_t>() + host.numel()};
}

std::vector<int64_t> from_rank_zero(const ProcessGroup &group, const std::vector<int64_t> &numbers,
                                    const Tensor &like, at::ScalarType dtype) {
  Tensor tensor = tensor_of(numbers, like, dtype);
  process_group_broadcast(group, tensor, 0);
  return numbers_of(tensor);
}

// The first line in which two descriptions differ.
std::string difference(const std::string &ours, const std::string &theirs) {
  size_t same =
      std::mismatch(ours.begin(), ours.end(), theirs.begin(), theirs.end()).first - ours.begin();
  size_t start = same ? ours.rfind('\n', same - 1) + 1 : 0;
  auto line = [&](const std::string &text) {
    return start < text.size() ? text.substr(start, text.find('\n', start) - start) : "nothing";
  };
  return "this rank has " + line(ours) + " where another has " + line(theirs);
}

} // namespace

std::vector<size_t> in_order(size_t count) {
  std::vector<size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

Layout plan_buckets(at::TensorList tensors, const std::vector<size_t> &order, Limits limits) {
  struct Filling {
    const Tensor *like;
    size_t bucket, bytes, limit;
  };
  Layout layout;
  std::vector<Filling> kinds;
  for (size_t index : order) {
    const Tensor &tensor = tensors[index];
    auto kind = std::find_if(kinds.begin(), kinds.end(), [&](const Filling &each) {
      return each.like->dtype() == tensor.dtype() && each.like->device() == tensor.device();
    });
    if (kind == kinds.end())
      kind = kinds.insert(kind, {&tensor, layout.size(), 0, limits.first});
    else if (kind->bytes >= kind->limit)
      *kind = {&tensor, layout.size(), 0, limits.later};
    if (kind->bucket == layout.size())
      layout.emplace_back();
    layout[kind->bucket].push_back(index);
    kind->bytes += tensor.nbytes();
  }
  return layout;
}

// First the places of the tensors and the number of buckets, then the size of each bucket.
Layout share_layout(const ProcessGroup &group, at::TensorList tensors, const Layout &own) {
  std::vector<int64_t> places, sizes;
  for (const std::vector<size_t> &bucket : own) {
    places.insert(places.end(), bucket.begin(), bucket.end());
    sizes.push_back(static_cast<int64_t>(bucket.size()));
  }
  places.push_back(static_cast<int64_t>(own.size()));
  places = from_rank_zero(group, places, tensors[0], at::kInt);

  auto check = [](bool holds) {
    if (!holds)
      fail(ATB_KIND_RUNTIME, "rank 0 sent something other than its buckets. The ranks are not "
                             "making the same calls");
  };
  auto count = static_cast<int64_t>(tensors.size());
  check(places.back() > 0 && places.back() <= count);
  sizes.resize(places.back());
  Layout layout;
  std::vector<bool> is_placed(count);
  int64_t next = 0;
  for (int64_t size : from_rank_zero(group, sizes, tensors[0], at::kInt)) {
    check(size > 0 && size <= count - next);
    layout.emplace_back();
    for (; size > 0; size--, next++) {
      check(places[next] >= 0 && places[next] < count && !is_placed[places[next]]);
      is_placed[places[next]] = true;
      layout.back().push_back(places[next]);
    }
  }
  check(next == count);
  return layout;
}

// Python's own check broadcasts the shapes, and Gloo aborts if they take more room on rank 0. So
// our ranks compare through the store first, and one that differs gives a count that no other has.
int64_t check_same_module(const ProcessGroup &group, at::TensorList params,
                          const std::string &description) {
  int64_t number = group->count_replica();
  std::string name = "module " + std::to_string(number);
  std::string first = group->transport()->first_offer(name, description);
  auto count = static_cast<int64_t>(params.size());
  Tensor own = tensor_of({first == description ? count : -1}, params[0], at::kLong);
  std::vector<int64_t> counts = numbers_of(at::cat(process_group_all_gather(group, own)));
  const char *problem = "the ranks do not have the same module: ";
  if (first != description)
    fail(ATB_KIND_VALUE, problem + difference(description, first));
  for (size_t rank = 0; rank < counts.size(); rank++)
    if (counts[rank] != count)
      fail(ATB_KIND_VALUE, c10::str(problem, "that of rank ", rank, " differs from this one"));

  std::vector<int64_t> shapes;
  for (const Tensor &param : params) {
    shapes.insert(shapes.end(), param.sizes().begin(), param.sizes().end());
    shapes.insert(shapes.end(), param.strides().begin(), param.strides().end());
  }
  if (from_rank_zero(group, shapes, params[0], at::kLong) != shapes)
    fail(ATB_KIND_VALUE, c10::str(problem, "rank 0's parameters have other shapes or strides"));
  return number;
}

Replication::Replication(const ProcessGroup &group, std::vector<Tensor> tensors, bool is_compared)
    : tensors_(std::move(tensors)), layout_(plan_buckets(tensors_, in_order(tensors_.size()),
                                                         {kReplicationBytes, kReplicationBytes})),
      is_source_(group->settings().rank == 0) {
  for (const std::vector<size_t> &bucket : layout_) {
    std::vector<Tensor> pieces;
    pieces.reserve(bucket.size());
    for (size_t index : bucket)
      pieces.push_back(tensors_[index].detach().reshape(-1));
    Tensor flat = at::cat(pieces);
    works_.push_back(is_compared ? process_group_start_broadcast(group, flat, 0)
                                 : start_announced_broadcast(group, flat));
  }
}

void Replication::finish() {
  for (size_t i = 0; i < layout_.size(); i++) {
    Tensor flat = works_[i]->wait()[0];
    int64_t offset = 0;
    for (size_t index : layout_[i]) {
      const Tensor &tensor = tensors_[index];
      if (!is_source_)
        tensor.variable_data().copy_(flat.narrow(0, offset, tensor.numel()).view(tensor.sizes()));
      offset += tensor.numel();
    }
  }
}

} // namespace atb::dist
