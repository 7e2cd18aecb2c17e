// An accelerator's memory, as its own allocator counts it. Each device has a budget of its own,
// from its own free memory.
#pragma once

#include <c10/core/Device.h>

#include <cstdint>

namespace atb {

// After a call has given a tensor on that device. False if its allocator has no figures, and the
// tensor's handle must be charged for it.
bool follow_accelerator(c10::Device device, int64_t result_bytes) noexcept;

// Whether any call has given a tensor on an accelerator, and the first such device.
bool uses_accelerator() noexcept;
c10::Device first_accelerator() noexcept;

// At the end of a collection: each device starts on a new budget.
void note_collection_on_accelerators() noexcept;

// cuBLAS and its like allocate for themselves, and cannot use what libtorch has cached. So the
// caches are emptied now, and again once the collection that follows has added to them.
void make_room_on_accelerators() noexcept;

// How often the device's allocator has run out, or 0 if it does not tell.
int64_t count_failed_allocations(c10::Device device) noexcept;

} // namespace atb
