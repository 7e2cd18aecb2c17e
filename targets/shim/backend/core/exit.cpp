#include "exit.h"

#include "fork.h"

#include <chrono>
#include <cstdio>
#include <thread>

namespace atb {
namespace {

using std::chrono::milliseconds;

constexpr int kDrainMilliseconds = 250;

// Longer than an exit takes, unless one of the program's handlers waits for the threads at the
// gate.
constexpr milliseconds kLongestStop{1000};

std::atomic<Thread *> exiting_thread{nullptr};
std::atomic<bool> libtorch_is_gone{false};

bool others_are_inside() {
  for (Thread *thread = Thread::first(); thread; thread = thread->next)
    if (thread != exiting_thread.load() && thread->depth.load(std::memory_order_acquire))
      return true;
  return false;
}

bool others_exist() {
  for (Thread *thread = Thread::first(); thread; thread = thread->next)
    if (thread != exiting_thread.load() && thread->is_taken())
      return true;
  return false;
}

// False if a call is still running at the end of the wait.
bool close_gate() {
  exiting_thread = &this_thread();
  set_attention(kExiting, true);
  for (int waited = 0; others_exist() && waited < kDrainMilliseconds; waited++) {
    std::this_thread::sleep_for(milliseconds(1));
    if (!others_are_inside())
      break;
  }
  return !others_are_inside();
}

// An operator may run for hours. Where the system allows, the process ends with libtorch left
// whole. Elsewhere the call gets five seconds more, and then the exit goes on, as Python's would at
// once.
void at_exit(int status, void *is_last) {
  constexpr int kMoreDrains = 20;
  static std::atomic<int> drains{0};
  bool has_drained = drains > kMoreDrains || close_gate();
  if (!has_drained && system::kExit == system::Exit::kTellsStatus) {
    fputs("atenbind: a call was still running at exit, so shared libraries' exit handlers are "
          "skipped\n",
          stderr);
    set_attention(kExiting, false); // the program's handlers may join its workers
    system::exit_without_libraries(status);
  }
  while (!has_drained && drains++ < kMoreDrains)
    has_drained = close_gate();
  if (!has_drained)
    fputs("atenbind: a call was still running at exit\n", stderr);
  if (is_last)
    libtorch_is_gone = true;
}

void register_handler(bool is_last) {
  system::on_exit(at_exit, is_last ? &libtorch_is_gone : nullptr);
}

// Each handler takes a few bytes for ever, so a program that keeps making threads stops adding
// them.
[[gnu::cold, gnu::noinline]] void prepare_exit_within_reason() noexcept {
  constexpr unsigned kMostHandlers = 50000;
  static std::atomic<unsigned> added{0};
  if (added < kMostHandlers && ++added)
    prepare_exit();
}

// exit() destroys its own thread's variables first, but so does the end of a thread.
struct ExitWatch {
  ~ExitWatch() { system::is_main_thread() ? prepare_exit() : prepare_exit_within_reason(); }
};

} // namespace

void guard_exit() noexcept {
  register_handler(true);
}

void prepare_exit() noexcept {
  if (!exiting_thread.load())
    register_handler(false);
}

void watch_for_exit() noexcept {
  thread_local ExitWatch watch;
}

void stay_ahead_of_destructors(Thread &thread, std::atomic<uint8_t> &function_calls) noexcept {
  constexpr uint8_t kFirstCalls = 8; // TorchScript compiles a model again on its second and third
  bool is_new = C10_UNLIKELY(function_calls.load(std::memory_order_relaxed) < kFirstCalls) &&
                ++function_calls;
  thread.calls++;
  if (C10_UNLIKELY(is_new || !(thread.calls & (thread.calls - 1))))
    prepare_exit_within_reason();
}

void Inside::wait_at_gate() noexcept {
  wait_for_fork(thread_);
  if (!(needs_attention() & kExiting) || &thread_ == exiting_thread.load() || thread_.depth > 1)
    return;
  do {
    thread_.depth = 0;
    std::this_thread::sleep_for(kLongestStop);
    thread_.depth = 1;
  } while (libtorch_is_gone);
  set_attention(kExiting, false); // the last handler closes it again
}

} // namespace atb
