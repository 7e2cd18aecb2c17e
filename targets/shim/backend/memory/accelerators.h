// An accelerator's memory, as its own allocator counts it.
#pragma once

#include <c10/core/Device.h>

#include <cstdint>

namespace atb {

// After a call has given a tensor on that device. False if its allocator has no figures, and the
// tensor's handle must be charged for it.
bool follow_accelerator(c10::Device device, int64_t result_bytes) noexcept;

// Brings the pressure up to date for every device that has been seen, and returns their bytes.
int64_t measure_accelerators() noexcept;

} // namespace atb
