// exit() runs libtorch's static destructors, and a thread that is still inside an operator then
// crashes. So the first thing that exit() does is to close a gate, and to wait for the calls that
// are past it.
#pragma once

#include "attention.h"
#include "threads.h"

namespace atb {

// Once, when libtorch has loaded.
void guard_exit() noexcept;

// libtorch registers more destructors as it runs, and the last registered runs first. This puts
// the gate's handler ahead of them again.
void prepare_exit() noexcept;

// Has prepare_exit run if this thread is the one to call exit().
void watch_for_exit() noexcept;

// A thread that the shim has never seen may call exit() too, as Swift's asynchronous main does.
// libtorch registers its destructors as code first runs, so this has prepare_exit run after a
// function's first few calls, and ever more rarely after a thread's later ones.
void stay_ahead_of_destructors(Thread &thread, std::atomic<uint8_t> &function_calls) noexcept;

// Held while a thread runs libtorch's code.
class Inside {
public:
  explicit Inside(Thread &thread) noexcept : thread_(thread) {
    add_own(thread.depth, 1);
    // The thread that closes the gate pauses, in place of a fence on every call.
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (C10_UNLIKELY(needs_attention() & (kExiting | kForking)))
      wait_at_gate();
  }
  ~Inside() {
    std::atomic_thread_fence(std::memory_order_release);
    add_own(thread_.depth, -1);
  }
  Inside(const Inside &) = delete;
  Inside &operator=(const Inside &) = delete;

private:
  [[gnu::cold, gnu::noinline]] void wait_at_gate() noexcept;

  Thread &thread_;
};

} // namespace atb
