// Runs the host's garbage collector, as abi.h describes it.
#pragma once

#include <atenbind/abi.h>

namespace atb {

void set_collector(atb_collector collector) noexcept;
void collect() noexcept;
void note_hosts_collection() noexcept;

// For an allocation that has failed. Returns false if this thread cannot have the host collect.
bool collect_in_call() noexcept;

} // namespace atb
