// A child of fork() has one thread, and a copy of whatever the other threads were doing.
#pragma once

#include "threads.h"

namespace atb {

// Once, when libtorch has loaded.
void guard_fork();

// Holds back a call that is beginning while another thread forks.
void wait_for_fork(Thread &thread) noexcept;

} // namespace atb
