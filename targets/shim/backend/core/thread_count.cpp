#include "thread_count.h"

#include "errors.h"

#include <ATen/Parallel.h>

namespace atb {
namespace {

std::atomic<int> chosen_threads{0};

int checked_count(int64_t count) {
  if (count < 1 || count > 4096)
    fail(ATB_KIND_VALUE, "a thread count must be from 1 to 4096, not " + std::to_string(count));
  return static_cast<int>(count);
}

} // namespace

void follow_thread_count(Thread &thread) {
  int chosen = chosen_threads.load(std::memory_order_acquire);
  if (C10_LIKELY(thread.thread_count == chosen))
    return;
  if (chosen && at::get_num_threads() != chosen)
    at::set_num_threads(chosen);
  at::init_num_threads();
  thread.thread_count = chosen;
}

void choose_thread_count(int count) noexcept {
  chosen_threads.store(count, std::memory_order_release);
}

namespace runtime {

int64_t num_threads() {
  return at::get_num_threads();
}

void set_num_threads(int64_t count) {
  at::set_num_threads(checked_count(count));
  choose_thread_count(checked_count(count));
}

int64_t num_interop_threads() {
  return static_cast<int64_t>(at::get_num_interop_threads());
}

void set_num_interop_threads(int64_t count) {
  at::set_num_interop_threads(checked_count(count));
}

} // namespace runtime
} // namespace atb
