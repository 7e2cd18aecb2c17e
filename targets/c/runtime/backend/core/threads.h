// What the shim keeps for each thread that has called it or used its allocator.
#pragma once

#include "../../front/bridge.h"
#include "claims.h"

#include <c10/core/AutogradState.h>
#include <c10/core/impl/LocalDispatchKeySet.h>

#include <atomic>

namespace atb {

struct Slot;

// What the shim adds to its own copy of a frame's flags, as the call runs.
constexpr uint64_t kRanForeignCode = uint64_t{1} << 63, kChangedState = uint64_t{1} << 62;

// A record outlives its thread and then serves another, so any thread may read the atomic fields
// of all of them. Only its own thread writes to one.
struct alignas(64) Thread {
  std::atomic<int> depth{0}; // of calls into the shim
  // The depth at which the calls of its innermost callback run, or 0 outside any callback.
  std::atomic<int> callback_depth{0};
  uint64_t call_flags = 0; // of its innermost call
  atb_modes modes = 0;     // the same
  int thread_count = -1;   // the choice of set_num_threads that it has followed
  bool has_grown = false;  // it has added to the pressure since the budget was passed
  uint8_t device_results = 0;
  uint32_t calls = 0;
  std::atomic<int64_t> tensor_bytes{0}, other_bytes{0}; // not yet in the totals
  // libtorch's own variables for this thread. Each lookup of one costs a call into the loader.
  c10::AutogradState *autograd = nullptr;
  c10::impl::PODLocalDispatchKeySet *keys = nullptr;
  // Chains of unused handles' slots, and of the allocator's smallest blocks.
  Slot *spare_slots = nullptr;
  void *spare_blocks = nullptr;
  uint32_t spare_slot_count = 0, spare_block_count = 0;
  // For graphs.h: libtorch's count of this thread's nodes, and how far the process's is ahead.
  uint64_t nodes_seen = 0, node_offset = 0;
  bool has_node_offset = false;
  Claimant claimant;
  std::atomic<bool> is_taken{true};
  Thread *next = nullptr;
};

extern ATB_QUICK_TLS __thread Thread *own_record;

[[gnu::cold, gnu::noinline]] Thread &enrol_thread() noexcept;

inline Thread &this_thread() noexcept {
  return C10_LIKELY(own_record) ? *own_record : enrol_thread();
}

Thread *first_thread() noexcept;

// For a field that one thread writes: no locked instruction is needed.
template <class T> T add_own(std::atomic<T> &field, T amount) noexcept {
  T sum = field.load(std::memory_order_relaxed) + amount;
  field.store(sum, std::memory_order_relaxed);
  return sum;
}

} // namespace atb
