#include "warnings.h"

#include "attention.h"

#include <c10/util/Exception.h>
#include <c10/util/ScopeExit.h>

#include <deque>
#include <mutex>
#include <unordered_set>

namespace atb {
namespace {

// Both bound the memory of a program that warns for ever.
constexpr size_t kMostWaiting = 1000, kMostRemembered = 10000;

struct Warnings : c10::WarningHandler {
  struct Waiting {
    const Thread *caller; // null for a worker of libtorch's
    std::string message;
  };

  void process(const c10::Warning &warning) override {
    std::lock_guard<std::mutex> guard(lock);
    if (!handler || is_delivering) {
      if (printed.size() < kMostRemembered && printed.insert(warning.msg()).second)
        fprintf(stderr, "Warning: %s\n", warning.msg().c_str());
    } else if (waiting.size() < kMostWaiting) {
      const Thread *caller =
          Thread::own_if_any() && Thread::own_if_any()->depth > 0 ? Thread::own_if_any() : nullptr;
      waiting.push_back({caller, warning.msg()});
      set_attention(kWarningsWaiting, true);
    }
  }

  std::mutex &lock = new_process_mutex();
  Optional<Callback<void(std::string)>> handler;
  std::deque<Waiting> waiting;
  std::unordered_set<std::string> printed;
  // What the handler itself causes is printed, or it would never end.
  static inline thread_local bool is_delivering = false;
};

Warnings &warnings() {
  static auto *all = new Warnings;
  return *all;
}

} // namespace

// A handler that the program has installed is left alone.
void catch_warnings_of_this_thread() noexcept {
  const c10::WarningHandler &current = *c10::WarningUtils::get_warning_handler();
  if (typeid(current) == typeid(c10::WarningHandler))
    c10::WarningUtils::set_warning_handler(&warnings());
}

void deliver_warnings(Thread &thread) {
  if (std::exchange(Warnings::is_delivering, true))
    return;
  auto done = c10::make_scope_exit([] { Warnings::is_delivering = false; });
  Warnings &all = warnings();
  for (;;) {
    std::unique_lock<std::mutex> guard(all.lock);
    auto own = std::find_if(all.waiting.begin(), all.waiting.end(), [&](const auto &each) {
      return !each.caller || each.caller == &thread;
    });
    if (own == all.waiting.end())
      return;
    std::string message = std::move(own->message);
    all.waiting.erase(own);
    set_attention(kWarningsWaiting, !all.waiting.empty());
    auto handler = all.handler;
    guard.unlock();
    if (handler)
      (*handler)(message);
    else
      all.process({c10::UserWarning(), {}, message, false});
  }
}

void runtime::set_warning_handler(const Optional<Callback<void(std::string)>> &handler) {
  std::lock_guard<std::mutex> guard(warnings().lock);
  warnings().handler = handler;
  set_attention(kHasWarningHandler, handler.has_value());
}

} // namespace atb
