// A child of fork() has one thread, and a copy of whatever the other threads were doing.
#pragma once

namespace atb {

// Once, when libtorch has loaded.
void guard_fork();

} // namespace atb
