// What a loader and one pass over it share.
#pragma once

#include "../../functions/sampling.h"
#include "datasets.h"

#include <atomic>

namespace atb::datasets {

struct Plan {
  Dataset dataset;
  runtime::Sampling sampling;
  int64_t batch_size, workers, prefetch_factor;
  bool drop_last, pin_memory;
  Optional<double> padding_value;

  int64_t count_batches() const {
    int64_t share = sampling.share_of(dataset->length());
    return share / batch_size + (!drop_last && share % batch_size != 0);
  }
};

struct Progress {
  Progress(int64_t epoch, int64_t given) : epoch(epoch), given(given) {}

  const int64_t epoch;
  std::atomic<int64_t> given; // of its batches
};

// batches.cpp
Batches begin_pass(const Plan &plan, std::shared_ptr<Progress> progress);

// collate.cpp. `indices` are for its errors.
Tensors collate(const Plan &plan, const std::vector<Tensors> &items, at::IntArrayRef indices);

} // namespace atb::datasets
