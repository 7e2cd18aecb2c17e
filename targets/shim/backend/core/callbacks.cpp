#include "callbacks.h"

#include "context.h"
#include "denormals.h"
#include "scopes.h"

#include <thread>

namespace atb {
namespace {

struct Running {
  const Exchange &exchange;
  bool has_replied = false;
  std::exception_ptr error = nullptr;
};

thread_local Running *running_callback = nullptr;

Running &running() {
  if (!running_callback)
    fail(ATB_KIND_RUNTIME, "no callback is running on this thread");
  return *running_callback;
}

void require_same_count(int given, int expected) {
  if (given != expected)
    fail(ATB_KIND_TYPE, "the callback that is running is of another type");
}

std::atomic<const Thread *> stopping_thread{nullptr};
std::atomic<uint64_t> ended_callbacks{0};

[[noreturn]] void wait_for_the_end() {
  for (;;)
    std::this_thread::sleep_for(std::chrono::hours(1));
}

} // namespace

void stop_callbacks() noexcept {
  stopping_thread = &this_thread();
}

void run_host_code(c10::function_ref<void()> code) noexcept {
  if (const Thread *stopping = stopping_thread.load(); stopping && stopping != &this_thread())
    wait_for_the_end();
  try {
    Denormals hosts_own(false);
    code();
  } catch (...) { // GHC ends such a thread with pthread_exit, which libtorch cannot unwind
    wait_for_the_end();
  }
}

uint64_t count_ended_callbacks() noexcept {
  return ended_callbacks.load();
}

void call_host(const Loan &function, const Optional<atb_scope> &scope, const Exchange &exchange) {
  Running callback{exchange};
  ContextForCallback context;
  atb_modes modes = current_modes() | context.bits();
  atb_scope its_scope = scope ? *scope : open_scope(0);
  Running *outer = std::exchange(running_callback, &callback);
  {
    Thread &thread = this_thread();
    ClaimsSetAside no_claims;
    uint64_t flags = thread.call_flags;
    int outer_depth = thread.callback_depth.exchange(thread.depth + 1);
    run_host_code([&] { function.lender()(function.token(), its_scope, modes); });
    thread.callback_depth = outer_depth;
    thread.call_flags = flags;
    ended_callbacks++;
  }
  running_callback = outer;
  if (!scope)
    close_scope(its_scope);
  if (callback.error)
    std::rethrow_exception(callback.error);
  if (!callback.has_replied)
    fail(ATB_KIND_RUNTIME, "a callback ended without giving its results");
}

namespace runtime {

void callback_receive(Call &call) {
  require_same_count(call.function().result_count, running().exchange.argument_count);
  running().exchange.give_arguments(call);
}

void callback_reply(Call &call) {
  require_same_count(call.function().parameter_count, running().exchange.result_count);
  running().exchange.take_results(call);
  running().has_replied = true;
}

void callback_fail(const SharedLoan &error, const std::string &message) {
  running().error = std::make_exception_ptr(HostError(error, message));
}

void raise_error(int64_t kind, const std::string &message) {
  fail(kind < 0 || kind > ATB_KIND_LOAD ? ATB_KIND_RUNTIME : static_cast<atb_error_kind>(kind),
       message);
}

} // namespace runtime
} // namespace atb
