#include "pressure.h"

#include "../../system/memory.h"
#include "pages.h"
#include "thread_memory.h"

#include <algorithm>
#include <utility>

namespace atb {
namespace {

constexpr int64_t kUsualBudget = int64_t{256} << 20, kLeastBudget = int64_t{8} << 20;
constexpr int64_t kCostOfHeapByte = 4;
constexpr int64_t kBatch = int64_t{1} << 20; // threads share a counter only this often

std::atomic<int64_t> tensors{0}, most_tensors{0}, most_reserved{0}, others{0};
std::atomic<int64_t> chosen_budget{0}, live_at_collection{0}, total_at_collection{0};
std::atomic<int64_t> cost_of_collection{0}; // as the tensor bytes that take as long to fill

// Past the first, callers wait. Past the second, one is asked to collect, and it moves on.
std::atomic<int64_t> wait_above{0}, ask_above{0};
std::atomic<bool> may_be_over{false};

int64_t total() {
  return tensors.load(std::memory_order_relaxed) + others.load(std::memory_order_relaxed);
}

void set_lines() {
  wait_above = ask_above = total_at_collection + budget();
}

void raise_to(std::atomic<int64_t> &most, int64_t now) {
  for (int64_t seen = most.load(); seen < now && !most.compare_exchange_weak(seen, now);) {
  }
}

// Small tensors stay in malloc's heap, which may keep what is freed. Giving that back costs page
// faults later, so it waits until the heap has really grown.
void trim_heap() {
  auto in_heap = [] { return system::resident_bytes() - kept_bytes() - tensors.load(); };
  static std::atomic<int64_t> after_last_trim{0};
  if (in_heap() - after_last_trim > budget() * 3 / 2) {
    system::trim_heap();
    after_last_trim = in_heap();
  }
}

[[gnu::cold, gnu::noinline]] void report(ThreadMemory &thread) noexcept {
  int64_t own = thread.tensor_bytes.exchange(0), other = thread.other_bytes.exchange(0);
  int64_t now = tensors += own;
  others += other;
  release_when_idle();
  if (own + other < 0)
    return;
  raise_to(most_tensors, now);
  raise_to(most_reserved, now + kept_bytes());
  if (total() > wait_above.load()) {
    thread.has_grown = true;
    may_be_over = true;
  }
}

[[gnu::cold, gnu::noinline]] uint64_t flags_if_over() noexcept {
  if (!wait_above.load())
    set_lines();
  bool has_grown = std::exchange(ThreadMemory::own().has_grown, false);
  int64_t now = total(), line = ask_above.load();
  if (now <= wait_above.load()) { // an operator's own temporaries, or collected since
    may_be_over = false;
    return 0;
  }
  if (now > line && ask_above.compare_exchange_strong(line, now + budget()))
    return ATB_COLLECT;
  return has_grown ? ATB_WAIT : 0;
}

} // namespace

void add_tensor_bytes(int64_t bytes) noexcept {
  ThreadMemory &thread = ThreadMemory::own();
  if (std::abs(add_own(thread.tensor_bytes, bytes)) >= kBatch)
    report(thread);
}

void add_pressure(int64_t bytes) noexcept {
  ThreadMemory &thread = ThreadMemory::own();
  if (std::abs(add_own(thread.other_bytes, bytes)) >= kBatch)
    report(thread);
}

uint64_t collection_flags() noexcept {
  return C10_UNLIKELY(may_be_over.load(std::memory_order_relaxed)) ? flags_if_over() : 0;
}

void note_start_of_collection() noexcept {
  if (int64_t line = wait_above.load(); line && total() > line)
    wait_above = 1;
}

// The lines do not fall when memory is freed by hand or by a scope. So a step that needs more than
// the budget, and gives it back, is collected in once and not every time.
void note_collection(const Survivors &survivors) noexcept {
  report(ThreadMemory::own());
  live_at_collection = survivors.other_tensor_bytes + tensors.load();
  cost_of_collection = kCostOfHeapByte * survivors.host_heap_bytes;
  total_at_collection = total();
  set_lines();
  trim_heap();
}

TensorBytes tensor_bytes() noexcept {
  int64_t now = tensors.load();
  for (ThreadMemory *thread = ThreadMemory::first(); thread; thread = thread->next)
    now += thread->tensor_bytes.load(std::memory_order_relaxed);
  int64_t reserved = now + kept_bytes();
  raise_to(most_tensors, now);
  raise_to(most_reserved, reserved);
  return {now, most_tensors.load(), reserved, most_reserved.load()};
}

int64_t budget_for(int64_t live, int64_t room) {
  if (int64_t chosen = chosen_budget.load())
    return chosen;
  int64_t wanted = std::max({kUsualBudget, live / 2, cost_of_collection.load()});
  return std::max(kLeastBudget, std::min(wanted, room / 8));
}

int64_t budget() {
  int64_t live = live_at_collection.load();
  int64_t limit = system::memory_limit();
  return budget_for(live, live < limit ? limit - live : 8 * kUsualBudget);
}

void choose_budget(int64_t bytes) {
  chosen_budget = bytes ? std::clamp(bytes, kBatch, INT64_MAX / 4) : 0;
  set_lines();
}

} // namespace atb
