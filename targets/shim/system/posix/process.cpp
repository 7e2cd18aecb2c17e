#include "../process.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <memory>
#include <thread>

#include <pthread.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <link.h>
#include <sys/syscall.h>
#endif

namespace atb::system {

bool start_thread(std::function<void()> body) noexcept {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  bool has_started = true;
  try {
    std::thread(std::move(body)).detach();
  } catch (const std::exception &) {
    has_started = false;
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return has_started;
}

// A key's destructor runs after those of C++, which may still release tensors.
ThreadEnd::ThreadEnd(void (*function)(void *)) {
  pthread_key_t key{};
  pthread_key_create(&key, function);
  key_ = key;
}

void ThreadEnd::give(void *value) const {
  pthread_setspecific(static_cast<pthread_key_t>(key_), value);
}

void without_preemption(const std::function<void()> &start) {
  struct Policy {
    int kind = 0;
    sched_param settings{};
    Policy() { pthread_getschedparam(pthread_self(), &kind, &settings); }
    ~Policy() { pthread_setschedparam(pthread_self(), kind, &settings); }
  } before;
#ifdef SCHED_BATCH
  if (before.kind == SCHED_OTHER)
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &before.settings);
#endif
  start();
}

void on_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) {
  pthread_atfork(before, in_parent, in_child);
}

// The environment keeps the very text.
void put_variable(char *setting, bool again) {
  if (!again)
    putenv(setting);
}

#ifdef __GLIBC__
const Exit kExit = Exit::kTellsStatus;

void on_exit(void (*handler)(int, void *), void *data) {
  ::on_exit(handler, data);
}

// The executable's finalizers run its own atexit handlers and static destructors, and no library's.
static void finalize_executable(const dl_phdr_info *program) {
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

void exit_without_libraries(int status) {
  dl_phdr_info program{};
  // The callback holds the loader's lock, which other threads need to throw. The executable is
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

bool is_main_thread() {
  return syscall(SYS_gettid) == getpid();
}
#else
const Exit kExit = Exit::kPlain;

// NOLINTBEGIN(bugprone-reserved-identifier): the C++ ABI's atexit, which passes an argument
extern "C" int __cxa_atexit(void (*handler)(void *), void *argument, void *library);

void on_exit(void (*handler)(int, void *), void *data) {
  using Call = std::pair<void (*)(int, void *), void *>;
  auto run = [](void *given) {
    std::unique_ptr<Call> call(static_cast<Call *>(given));
    call->first(0, call->second);
  };
  if (auto *call = new (std::nothrow) Call(handler, data))
    __cxa_atexit(run, call, nullptr);
}
// NOLINTEND(bugprone-reserved-identifier)

void exit_without_libraries(int status) {
  _exit(status);
}

bool is_main_thread() {
  return false;
}
#endif

} // namespace atb::system
