// The order in which the ranks of a job visit a dataset.
#pragma once

#include "functions.h"

namespace atb::runtime {

struct Sampling {
  int64_t rank, ranks, seed;
  bool shuffle, drop_last;

  int64_t share_of(int64_t size) const { return size / ranks + (!drop_last && size % ranks != 0); }
  // As Python's DistributedSampler gives them.
  Tensor indices(int64_t size, int64_t epoch) const;
};

} // namespace atb::runtime
