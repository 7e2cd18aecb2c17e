#include "../process.h"

#include "../loading.h"

#include <thread>

namespace atb::system {

bool start_thread(std::function<void()> body) noexcept try {
  std::thread(std::move(body)).detach();
  return true;
} catch (const std::exception &) {
  return false;
}

ThreadEnd::ThreadEnd(void (*function)(void *)) : key_(FlsAlloc(function)) {}

void ThreadEnd::give(void *value) const {
  FlsSetValue(key_, value);
}

void without_preemption(const std::function<void()> &start) {
  start();
}

void on_fork(void (*)(), void (*)(), void (*)()) {}

const Exit kExit = Exit::kEndsThreads;

void on_exit(void (*)(int, void *), void *) {}

void exit_without_libraries(int status) {
  _exit(status);
}

bool is_main_thread() {
  return false;
}

// The environment keeps a copy.
void put_variable(char *setting, bool) {
  _putenv(setting);
}

} // namespace atb::system
