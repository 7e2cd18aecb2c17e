#include "fork.h"

#include "../locks.h"
#include "../memory/pages.h"
#include "draws.h"
#include "thread_count.h"

#include <ATen/CPUGeneratorImpl.h>

#include <pthread.h>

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

// The mutexes have no order among them, so this never waits for one while it holds another.
void before_fork() {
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

void guard_fork() {
  generator_mutex(); // so that it is not being made at a fork
  pthread_atfork(before_fork, after_fork, after_fork_in_child);
}

} // namespace atb
