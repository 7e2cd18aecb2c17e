// What the shim keeps for each thread that has called it.
#pragma once

#include "../per_thread.h"
#include "claims.h"
#include "dispatch_keys.h"

#include <c10/core/AutogradState.h>
#include <c10/core/Device.h>

namespace atb {

struct Context;
struct Slot;

// What the shim adds to its own copy of a frame's flags, as the call runs.
constexpr uint64_t kRanForeignCode = uint64_t{1} << 63, kChangedState = uint64_t{1} << 62;

// Only its own thread writes to one.
struct Thread : PerThread<Thread> {
  void start() noexcept;
  void stop() noexcept;

  std::atomic<int> depth{0}; // of calls into the shim
  // The depth at which the calls of its innermost callback run, or 0 outside any callback.
  std::atomic<int> callback_depth{0};
  uint64_t call_flags = 0;          // of its innermost call
  atb_modes modes = 0;              // the same
  const Context *context = nullptr; // the same, if it has one
  int thread_count = -1;            // the choice of set_num_threads that it has followed
  c10::Device device{c10::kCPU};    // that of set_device
  bool has_device_permit = false;   // for device_threads.h
  uint32_t calls = 0;
  // libtorch's own variables for this thread. Each lookup of one costs a call into the loader.
  c10::AutogradState *autograd = nullptr;
  DispatchKeys keys;
  Slot *spare_slots = nullptr; // a chain of unused handles' slots
  uint32_t spare_slot_count = 0;
  // For graphs.h: libtorch's count of this thread's nodes, and how far the process's is ahead.
  uint64_t nodes_seen = 0, node_offset = 0;
  bool has_node_offset = false;
  Claimant claimant;
};

inline Thread &this_thread() noexcept {
  return Thread::own();
}

} // namespace atb
