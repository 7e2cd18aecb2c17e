// The allocator of CPU tensors. It counts every byte, and keeps large tensors out of malloc's heap,
// where one small survivor would pin them.
#pragma once

#include <c10/core/Allocator.h>

namespace atb {

// Runs when the system has no pages for a tensor, and tells whether it is worth asking again.
using MakeRoom = bool (*)() noexcept;

// Does nothing if ATENBIND_ALLOCATOR is "off", or the program has installed one of its own.
void install_allocator(MakeRoom collect);

bool has_allocator() noexcept;

// The deleter of all that it hands out.
void free_tensor_memory(void *data) noexcept;

} // namespace atb
