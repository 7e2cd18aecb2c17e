#include "heavy.h"

#include "callbacks.h"
#include "errors.h"
#include "handles.h"

#include <chrono>
#include <thread>

namespace atb {
namespace {

// From this many elements on, libtorch shares an operator's work among threads.
constexpr uint64_t kHeavyElements = 32768;

std::atomic<int64_t> chosen_limit{0};

// A list of integers counts as the shape that it may be.
uint64_t elements_in_list(const atb_value &list) {
  uint64_t sum = 0, product = 1;
  for (int64_t i = 0; list.data && i < list.count && sum < kHeavyElements; i++) {
    atb_value item{ATB_HANDLE, {}, {}};
    if (list.tag == ATB_LIST)
      item = static_cast<const atb_value *>(list.data)[i];
    else
      item = {list.tag == ATB_INTS ? ATB_INT : ATB_HANDLE,
              {static_cast<const int64_t *>(list.data)[i]},
              {}};
    if (item.tag == ATB_HANDLE)
      sum += elements_of(item.handle);
    else if (item.tag == ATB_INT && item.integer > 0)
      product =
          std::min(product * std::min<uint64_t>(item.integer, kHeavyElements), kHeavyElements);
  }
  return sum + product;
}

// The dispatcher is slow to ask, so each answer is kept beside its id. Ids are hashes.
[[gnu::noinline]] bool does_work(const atb_function &function) {
  static std::atomic<uint64_t> answers[4096];
  std::atomic<uint64_t> &answer = answers[function.id % 4096];
  uint64_t known = answer.load(std::memory_order_relaxed);
  if (known != function.id && known != ~function.id)
    answer = known = is_always_quick(function.name) ? ~function.id : function.id;
  return known == function.id;
}

} // namespace

bool is_heavy(const atb_function &function, const atb_value *arguments) noexcept {
  if (function.flags & ATB_IS_RUNTIME && !(function.flags & ATB_IS_SIZED))
    return function.flags & (ATB_IS_HEAVY | ATB_IS_WAITING | ATB_IS_CALLING_BACK);
  uint64_t elements = 0;
  for (const atb_value *value = arguments; value < arguments + function.parameter_count; value++)
    if (value->tag == ATB_HANDLE)
      elements += elements_of(value->handle);
    else if (value->tag == ATB_LIST || value->tag == ATB_INTS || value->tag == ATB_HANDLES)
      elements += elements_in_list(*value);
  return elements >= kHeavyElements && (function.flags & ATB_IS_RUNTIME || does_work(function));
}

namespace runtime {

int64_t heavy_call_limit() {
  static const int64_t usual = std::max<int64_t>(4, std::thread::hardware_concurrency());
  int64_t chosen = chosen_limit.load(std::memory_order_relaxed);
  return chosen ? chosen : usual;
}

// A callback may be waiting for a task whose call is in the queue. So the limit rises by one each
// time that the callbacks fill it and none has ended for a while: a short while if none of them is
// inside a call. It falls back once no callback is running.
int64_t callback_call_limit() {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kIdlePatience{20}, kBusyPatience{500};
  static std::mutex &mutex = new_process_mutex();
  static int64_t extra = 0;
  static uint64_t ended = 0;
  static Clock::time_point since;

  std::lock_guard<std::mutex> guard(mutex);
  int64_t running = 0, idle = 0;
  for (Thread *thread = Thread::first(); thread; thread = thread->next)
    if (int depth = thread->callback_depth.load()) {
      running++;
      idle += thread->depth.load() < depth;
    }
  extra = running ? extra : 0;
  int64_t limit = heavy_call_limit() + extra;
  Clock::time_point now = Clock::now();
  uint64_t ended_before = std::exchange(ended, count_ended_callbacks());
  if (ended != ended_before || running < limit) {
    since = now;
  } else if (now - since >= (idle >= limit ? kIdlePatience : kBusyPatience)) {
    since = now;
    extra++;
  }
  return heavy_call_limit() + extra;
}

void set_heavy_call_limit(int64_t count) {
  if (count < 0)
    fail(ATB_KIND_VALUE, "a limit is a number of calls, or 0 for the default");
  chosen_limit = count;
}

} // namespace runtime
} // namespace atb
