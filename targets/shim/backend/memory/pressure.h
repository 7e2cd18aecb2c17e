// When to ask the host for a garbage collection. A host's collector sees only its own small
// wrappers, so the shim counts the native bytes that are in use, and asks when they have grown by
// a budget since the last collection.
#pragma once

#include <cstdint>

namespace atb {

// What the shim's allocator hands out, and takes back.
void add_tensor_bytes(int64_t bytes) noexcept;

// Handles, errors, and tensors from other allocators.
void add_pressure(int64_t bytes) noexcept;

// ATB_COLLECT for one caller each time that the budget is passed, and ATB_WAIT for the others that
// go on allocating before the collection has ended. Nearly always 0.
uint64_t collection_flags() noexcept;

// It grows with what is live, so that a large model is not collected at every step, and with what a
// collection costs. It shrinks as the limit comes near.
int64_t budget_for(int64_t live, int64_t room);

// That of the host's memory.
int64_t budget();

// 0 brings back the default.
void choose_budget(int64_t bytes);

// Callers that allocate go on waiting, even once the collection has freed some memory. Their
// garbage would otherwise count as what survived it, and raise the next line.
void note_start_of_collection() noexcept;

// What a collection has left.
struct Survivors {
  int64_t other_tensor_bytes; // than those of the shim's allocator
  int64_t host_heap_bytes;
};

// Starts counting again.
void note_collection(const Survivors &survivors) noexcept;

struct TensorBytes {
  int64_t now, most, reserved, most_reserved;
};

TensorBytes tensor_bytes() noexcept;

} // namespace atb
