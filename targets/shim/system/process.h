// Threads, fork() and exit().
#pragma once

#include <functional>

namespace atb::system {

// A thread that is never joined, and takes no signals: the host's handlers do not expect one that
// it did not make. False if the system refuses.
bool start_thread(std::function<void()> body) noexcept;

// Has a function run for each thread that ends, if the thread has given it a value.
class ThreadEnd {
public:
  explicit ThreadEnd(void (*function)(void *));
  void give(void *value) const;

private:
  unsigned long key_;
};

// Threads that `start` makes preempt nobody as they wake, on a system that has such a policy.
void without_preemption(const std::function<void()> &start);

// As pthread_atfork. Windows has no fork().
void on_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

// How a system's exit() meets other threads.
enum class Exit {
  kTellsStatus, // glibc's tells its handlers the status, so one can end the process early
  kPlain,
  kEndsThreads // Windows ends them before any library's handler runs
};
extern const Exit kExit;

// The status is 0 where exit() does not tell it.
void on_exit(void (*handler)(int status, void *data), void *data);

// Runs the executable's own exit handlers and no library's, and ends. Only for Exit::kTellsStatus.
[[noreturn]] void exit_without_libraries(int status);

// False also if the system cannot tell.
bool is_main_thread();

// Puts NAME=VALUE in the environment. After changing the text in place, call this with `again`.
void put_variable(char *setting, bool again = false);

} // namespace atb::system
