// What the allocator and the budget keep for each thread, so that threads seldom share a counter.
#pragma once

#include "../per_thread.h"

namespace atb {

struct ThreadMemory : PerThread<ThreadMemory> {
  std::atomic<int64_t> tensor_bytes{0}, other_bytes{0}; // not yet in the totals
  void *spare_blocks = nullptr;                         // a chain of the allocator's smallest
  uint32_t spare_block_count = 0;
  bool has_grown = false; // it has added to the pressure since the budget was passed
  uint8_t device_results = 0;
  int64_t failed_allocations = 0;
};

} // namespace atb
