// Tensor memory that no allocator counts for the shim, such as a mapped file or a host's buffer.
// Each owner of such memory is counted once, however many handles reach it.
#pragma once

#include <c10/util/intrusive_ptr.h>

#include <cstdint>

namespace atb {

// `owner` is a storage, or a tensor that has none.
void count_foreign_bytes(c10::intrusive_ptr_target *owner, int64_t bytes) noexcept;

// Takes the owner off the count, if it has been freed.
void recount_foreign_bytes(const c10::intrusive_ptr_target *owner) noexcept;

// Does that for every owner, and returns the bytes of the others.
int64_t measure_foreign_bytes() noexcept;

} // namespace atb
