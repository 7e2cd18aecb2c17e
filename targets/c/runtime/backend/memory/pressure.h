// When to ask the host for a garbage collection. A host's collector sees only its own small
// wrappers, so the shim counts the native bytes that were allocated and not given back.
#pragma once

#include <cstdint>

namespace atb {

void add_pressure(int64_t bytes) noexcept;

// True for one caller, each time that the budget is passed.
bool take_collection_request() noexcept;

// Starts counting again, with a budget that grows with what is really in use.
void note_collection(int64_t live_bytes) noexcept;

} // namespace atb
