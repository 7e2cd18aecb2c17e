// libtorch warns from deep inside an operator, perhaps under a lock. So a warning waits until its
// call has ended, and goes to the host's handler then.
#pragma once

#include "callbacks.h"
#include "threads.h"

namespace atb {

// libtorch has a handler for each thread.
void catch_warnings_of_this_thread() noexcept;

// Those of the thread's own calls, and of libtorch's workers. Throws what the handler does.
[[gnu::cold, gnu::noinline]] void deliver_warnings(Thread &thread);

namespace runtime {
void set_warning_handler(const Optional<Callback<void(std::string)>> &handler);
}

} // namespace atb
