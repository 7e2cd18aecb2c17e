// How many threads an operator may use. libtorch keeps that per OS thread, and the shim one for
// all.
#pragma once

#include "threads.h"

namespace atb {

// Brings the caller's count up to date.
void follow_thread_count(Thread &thread);

// Every thread takes this count at its next call.
void choose_thread_count(int count) noexcept;

namespace runtime {

int64_t num_threads();
void set_num_threads(int64_t count);
int64_t num_interop_threads();
void set_num_interop_threads(int64_t count);

} // namespace runtime
} // namespace atb
