// How much memory the process may have.
#pragma once

#include <cstdint>

namespace atb {

// The machine's memory, or the limit of the process's control group if that is less.
int64_t memory_limit();

// Could the host allocate this much? Go ends the process where it cannot.
bool host_can_allocate(int64_t bytes);

} // namespace atb
