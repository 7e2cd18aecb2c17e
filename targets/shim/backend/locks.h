// The two kinds of small lock that the shim's own tables use.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

namespace atb {

// For data that one thread nearly always has to itself, where this costs half as much as a mutex.
class SpinLock {
public:
  void lock() noexcept {
    while (is_locked_.exchange(true, std::memory_order_acquire))
      std::this_thread::yield();
  }
  void unlock() noexcept { is_locked_.store(false, std::memory_order_release); }

private:
  std::atomic<bool> is_locked_{false};
};

// Returns a mutex that is never destroyed, and that fork() holds while it copies the process. So a
// child finds it free, and the data behind it whole. Hold it only briefly.
std::mutex &new_process_mutex();

} // namespace atb
