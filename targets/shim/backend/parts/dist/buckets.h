// Packs tensors into flat buckets, and copies a module's state from rank 0. What goes on the wire
// is what Python's DistributedDataParallel sends, so that a Python rank can train beside ours.
#pragma once

#include "group.h"

namespace atb::dist {

// The tensors of each bucket, by their places in a list.
using Layout = std::vector<std::vector<size_t>>;

// A bucket is closed once it holds this many bytes. The first of each dtype may be smaller.
struct Limits {
  size_t first, later;
};

// Takes the tensors in `order`, and returns the buckets by the place of their first tensor in it.
Layout plan_buckets(at::TensorList tensors, const std::vector<size_t> &order, Limits limits);
std::vector<size_t> in_order(size_t count);

// Returns rank 0's layout of `tensors`.
Layout share_layout(const ProcessGroup &group, at::TensorList tensors, const Layout &own);

// Throws on every rank unless they all have the same `description`, and parameters of these shapes.
// Returns the number of this check, which is the same on all of them.
int64_t check_same_module(const ProcessGroup &group, at::TensorList params,
                          const std::string &description);

// Gives tensors the values that they have on rank 0. They change only in `finish`.
class Replication {
public:
  // Unless `is_compared`, an announcement must have told the ranks what is coming.
  Replication(const ProcessGroup &group, std::vector<Tensor> tensors, bool is_compared);
  void finish();

private:
  std::vector<Tensor> tensors_;
  Layout layout_;
  std::vector<Work> works_;
  bool is_source_;
};

} // namespace atb::dist
