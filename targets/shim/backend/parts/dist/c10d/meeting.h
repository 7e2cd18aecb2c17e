// The store through which the ranks find each other, and their check that they belong together.
#pragma once

#include "../transport.h"

#include <torch/csrc/distributed/c10d/Store.hpp>

namespace atb::dist {

using SharedStore = c10::intrusive_ptr<c10d::Store>;

struct Meeting {
  SharedStore ours;     // under a prefix that Python's ranks never touch
  SharedStore backends; // under the prefixes of Python's default group
  std::string address;  // this machine's, on the way to the store; empty for a file
};

Meeting meet(const Settings &settings, Clock::time_point deadline);

// Once the backend has connected: whether every rank has signed in as one that compares its calls.
bool all_ranks_compare(const Settings &settings, const Meeting &meeting);

// Why the backend's wait on the store was cut short, if it was. For the thread that waited.
std::string refusal_of(const Meeting &meeting);

// Some of a store's calls wait for ever on a server that has stalled, or that is not a store. So
// `work` runs on a thread of its own, which is left behind if it has not ended soon after
// `deadline`.
void run_until(const Settings &settings, Clock::time_point deadline, std::function<void()> work);

} // namespace atb::dist
