// Memory for large tensors, straight from the system. What is released is kept for a while, since
// touching fresh pages costs more than most operators do.
#pragma once

#include <cstddef>
#include <cstdint>

namespace atb {

// Sizes are multiples of this, which every system's page size divides.
constexpr size_t kPageBytes = size_t{64} << 10;

// Null if the system refuses.
void *take_pages(size_t size) noexcept;
void give_back_pages(void *pages, size_t size) noexcept;

// Returns all that is kept to the system, and the free parts of malloc's heap too.
void release_idle_memory() noexcept;

// Has that done once the program has been idle for a moment.
void release_when_idle() noexcept;

int64_t kept_bytes() noexcept;

// For a child of fork(), which lacks the thread that release_when_idle started.
void forget_janitor() noexcept;

} // namespace atb
