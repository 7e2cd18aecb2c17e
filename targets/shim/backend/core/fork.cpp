#include "fork.h"

#include "../locks.h"
#include "../memory/pages.h"
#include "attention.h"
#include "device_threads.h"
#include "draws.h"
#include "thread_count.h"

#include <ATen/CPUGeneratorImpl.h>

#include <chrono>

namespace atb {
namespace {

struct ProcessMutex {
  std::mutex mutex;
  ProcessMutex *next = nullptr;
};

std::atomic<ProcessMutex *> newest_mutex{nullptr};
thread_local ProcessMutex *first_held_mutex = nullptr;

std::mutex &generator_mutex() {
  return at::Generator(at::detail::getDefaultCPUGenerator()).mutex();
}

void unlock_until(ProcessMutex *end) {
  for (ProcessMutex *held = first_held_mutex; held != end; held = held->next)
    held->mutex.unlock();
}

std::mutex one_fork_at_a_time;
thread_local bool is_forking = false;

// A thread whose callback is running the host's code holds none of libtorch's locks.
bool others_are_in_libtorch() {
  for (Thread *thread = Thread::first(); thread; thread = thread->next)
    if (int depth = thread->depth;
        thread != Thread::own_if_any() && depth && depth >= thread->callback_depth)
      return true;
  return false;
}

// A call that fork() interrupted would leave the child a held lock of libtorch's, or a model half
// changed. The wait has a limit, since a call may itself be waiting for another process.
void let_calls_end() {
  constexpr int kMostMilliseconds = 2000;
  is_forking = true;
  set_attention(kForking, true);
  for (int waited = 0; waited < kMostMilliseconds; waited++) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1)); // in place of a fence on every call
    if (!others_are_in_libtorch())
      return;
  }
}

// The mutexes have no order among them, so this never waits for one while it holds another.
void before_fork() {
  one_fork_at_a_time.lock();
  let_calls_end();
  generator_mutex().lock();
  for (;; std::this_thread::yield()) {
    ProcessMutex *wanted = first_held_mutex = newest_mutex.load();
    while (wanted && wanted->mutex.try_lock())
      wanted = wanted->next;
    if (!wanted)
      return;
    unlock_until(wanted);
  }
}

void after_fork() {
  unlock_until(nullptr);
  generator_mutex().unlock();
  is_forking = false;
  set_attention(kForking, false);
  one_fork_at_a_time.unlock();
}

void after_fork_in_child() {
  after_fork();
  for (Thread *thread = Thread::first(); thread; thread = thread->next)
    if (thread != Thread::own_if_any()) {
      thread->depth = 0;
      thread->callback_depth = 0;
      new (&thread->claimant) Claimant;
    }
  forget_other_writers();
  forget_other_draws();
  forget_janitor();
  forget_device_threads();
  // GNU OpenMP would wait for ever for the team that this thread had in the parent.
  if (Thread::own_if_any())
    choose_thread_count(1);
}

} // namespace

std::mutex &new_process_mutex() {
  auto *made = new ProcessMutex;
  made->next = newest_mutex.load();
  while (!newest_mutex.compare_exchange_weak(made->next, made)) {
  }
  return made->mutex;
}

void wait_for_fork(Thread &thread) noexcept {
  int depth = thread.depth;
  if (is_forking || (depth != 1 && depth != thread.callback_depth))
    return;
  while (needs_attention() & kForking) {
    thread.depth = depth - 1;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    thread.depth = depth;
  }
}

void guard_fork() {
  generator_mutex(); // so that it is not being made at a fork
  system::on_fork(before_fork, after_fork, after_fork_in_child);
}

} // namespace atb
