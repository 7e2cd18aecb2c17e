// Pages straight from the system, and how much memory the process may have.
#pragma once

#include <cstddef>
#include <cstdint>

namespace atb::system {

// Null if the system refuses. The next three take any stretch of what this has returned.
void *map_pages(size_t size) noexcept;

// Gives the memory back, and keeps the addresses.
void empty_pages(void *start, size_t size) noexcept;

// Before emptied pages are used again. False if the system refuses.
bool refill_pages(void *start, size_t size) noexcept;

// Windows can give addresses back only as it gave them, so there they are kept for later tensors.
extern const bool kCanUnmapPages;
void unmap_pages(void *start, size_t size) noexcept;

// Whether the system would give so much now.
bool can_map(size_t size) noexcept;

// The machine's memory, or the limit of the process's control group or job if that is less.
int64_t memory_limit();

// glibc keeps what is freed in malloc's heap until this. Elsewhere, the two do nothing and give 0.
void trim_heap() noexcept;
int64_t resident_bytes();

} // namespace atb::system
