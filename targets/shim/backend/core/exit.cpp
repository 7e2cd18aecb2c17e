#include "exit.h"

#include "fork.h"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <thread>

#include <unistd.h>

#ifdef __GLIBC__
#include <link.h>
#include <sys/syscall.h>
#endif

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

#ifdef __GLIBC__

// The executable's finalizers run its own atexit handlers and static destructors, and no library's.
void finalize_executable(const dl_phdr_info *program) {
  using Finalizer = void (*)();
  ElfW(Addr) array = 0, size = 0;
  for (const auto *part = program->dlpi_phdr; part < program->dlpi_phdr + program->dlpi_phnum;
       part++)
    // NOLINTBEGIN(performance-no-int-to-ptr)
    for (const auto *entry = reinterpret_cast<ElfW(Dyn) *>(program->dlpi_addr + part->p_vaddr);
         part->p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; entry++) {
      array = entry->d_tag == DT_FINI_ARRAY ? program->dlpi_addr + entry->d_un.d_ptr : array;
      size = entry->d_tag == DT_FINI_ARRAYSZ ? entry->d_un.d_val : size;
    }
  for (size_t i = size / sizeof(Finalizer); i--;)
    reinterpret_cast<Finalizer *>(array)[i]();
  // NOLINTEND(performance-no-int-to-ptr)
}

// An operator may run for hours, so the process ends with libtorch left whole.
[[noreturn]] void end_without_teardown(int status) {
  fputs("atenbind: a call was still running at exit, so shared libraries' exit handlers are "
        "skipped\n",
        stderr);
  set_attention(kExiting, false); // the program's handlers may join its workers
  dl_phdr_info program{};
  // The callback holds the loader's lock, which those workers need to throw. The executable is
  // first.
  dl_iterate_phdr(
      [](dl_phdr_info *first, size_t, void *copy) {
        *static_cast<dl_phdr_info *>(copy) = *first;
        return 1;
      },
      &program);
  finalize_executable(&program);
  std::cout.flush();
  fcloseall(); // as exit() does, it flushes with no lock, which a thread that reads may hold
  _exit(status);
}

void on_exit_status(int status, void *is_last) {
  if (!close_gate())
    end_without_teardown(status);
  if (is_last)
    libtorch_is_gone = true;
}

void register_handler(bool is_last) {
  on_exit(on_exit_status, is_last ? &libtorch_is_gone : nullptr);
}

bool is_main_thread() {
  return syscall(SYS_gettid) == getpid();
}

#else

// Other C libraries do not tell a handler the status, so there the running calls finish first.
void drain() {
  while (!close_gate()) {
  }
}

void register_handler(bool is_last) {
  auto last = [] {
    drain();
    libtorch_is_gone = true;
  };
  atexit(is_last ? +last : drain);
}

bool is_main_thread() {
  return false;
}

#endif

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
  ~ExitWatch() { is_main_thread() ? prepare_exit() : prepare_exit_within_reason(); }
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
