#include "pages.h"

#include "../../system/memory.h"
#include "../../system/process.h"
#include "../locks.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

namespace atb {
namespace {

// What is kept may take the process this far past the most that it has had in use.
constexpr size_t kLeastSlack = size_t{32} << 20;

// Unmapping a run splits a mapping in two, and a process may have only some 65,000 of them. So a
// shorter run gives its memory back, and keeps its addresses for later tensors.
constexpr size_t kLeastUnmapped = size_t{32} << 20;

constexpr std::chrono::milliseconds kTick{1000};

// A busy program often comes back to its large tensors, and new pages cost many times what kept
// ones do.
constexpr int kTicksUnneeded = 10;

using Run = std::pair<size_t, char *>; // a size and a start

// Free runs of pages. They are split to fit and joined again, so any mix of sizes reuses them.
class FreeRuns {
public:
  size_t total() const { return total_; }

  void add(char *start, size_t size) {
    auto after = by_start_.lower_bound(start);
    if (after != by_start_.begin())
      if (auto before = *std::prev(after); before.first + before.second == start) {
        size += remove({before.second, before.first});
        start = before.first;
      }
    if (after != by_start_.end() && after->first == start + size)
      size += remove({after->second, after->first});
    by_start_.emplace(start, size);
    by_size_.emplace(size, start);
    total_ += size;
  }

  // From the smallest run that fits, or null.
  char *take(size_t size) {
    auto fit = by_size_.lower_bound({size, nullptr});
    return fit == by_size_.end() ? nullptr : cut(*fit, size);
  }

  // The whole of the largest run, if it has at least that size.
  Run take_largest(size_t least) {
    if (by_size_.empty() || by_size_.rbegin()->first < least)
      return {0, nullptr};
    Run run = *by_size_.rbegin();
    remove(run);
    return run;
  }

  // The smallest runs go first, since they are the least likely to fit again.
  std::vector<Run> shed(size_t bytes) {
    std::vector<Run> shed;
    while (bytes && total_) {
      size_t size = std::min(by_size_.begin()->first, (bytes + kPageBytes - 1) & ~(kPageBytes - 1));
      shed.emplace_back(size, cut(*by_size_.begin(), size));
      bytes -= std::min(bytes, size);
    }
    return shed;
  }

private:
  size_t remove(Run run) {
    by_start_.erase(run.second);
    by_size_.erase(run);
    total_ -= run.first;
    return run.first;
  }

  // The rest of the run stays in the same nodes, so this cannot fail.
  char *cut(Run run, size_t size) {
    auto by_start = by_start_.extract(run.second);
    auto by_size = by_size_.extract(run);
    total_ -= size;
    if (run.first > size) {
      by_start.key() = run.second + size;
      by_start.mapped() = run.first - size;
      by_size.value() = {run.first - size, run.second + size};
      by_start_.insert(std::move(by_start));
      by_size_.insert(std::move(by_size));
    }
    return run.second;
  }

  std::map<char *, size_t> by_start_;
  std::set<Run> by_size_;
  size_t total_ = 0;
};

struct Pages {
  std::mutex &mutex = new_process_mutex();
  FreeRuns kept, emptied;
  size_t used = 0, most_used = 0;
  size_t least_kept = 0; // since the janitor last looked: so much was not needed
  std::atomic<bool> is_active{false}, has_janitor{false};
};

// Never destroyed: tensors are released until the very end of the process.
Pages &pages() {
  static Pages &state = *new Pages;
  return state;
}

void unmap_emptied(size_t least) {
  while (system::kCanUnmapPages) {
    std::unique_lock<std::mutex> lock(pages().mutex);
    auto [size, start] = pages().emptied.take_largest(least);
    lock.unlock();
    if (!start)
      return;
    system::unmap_pages(start, size);
  }
}

// `choose` says how many bytes to return, under the lock. Unmapping is slow, so it comes after.
template <class Choose> void release(Choose choose) noexcept try {
  Pages &state = pages();
  std::unique_lock<std::mutex> lock(state.mutex);
  std::vector<Run> shed = state.kept.shed(choose(state));
  state.least_kept = std::min(state.least_kept, state.kept.total());
  lock.unlock();
  if (shed.empty())
    return;
  for (auto [size, start] : shed) {
    system::empty_pages(start, size);
    std::lock_guard<std::mutex> guard(state.mutex);
    state.emptied.add(start, size);
  }
  unmap_emptied(kLeastUnmapped);
} catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch): they stay kept
}

void *map_pages(size_t size) noexcept try {
  std::unique_lock<std::mutex> lock(pages().mutex);
  char *emptied = pages().emptied.take(size);
  lock.unlock();
  if (!emptied)
    return system::map_pages(size);
  if (system::refill_pages(emptied, size))
    return emptied;
  lock.lock();
  pages().emptied.add(emptied, size);
  return nullptr;
} catch (const std::bad_alloc &) {
  return nullptr;
}

// Runs only while the program allocates, and for a tick after.
void janitor() {
  Pages &state = pages();
  for (int ticks = 1; state.is_active.exchange(false); ticks++) {
    std::this_thread::sleep_for(kTick);
    if (ticks % kTicksUnneeded)
      continue;
    release([](Pages &locked) {
      size_t unneeded = std::exchange(locked.least_kept, SIZE_MAX);
      locked.most_used = std::min(locked.most_used, locked.used + locked.kept.total() - unneeded);
      return unneeded;
    });
  }
  state.has_janitor = false;
  release_idle_memory();
}

} // namespace

void *take_pages(size_t size) noexcept {
  Pages &state = pages();
  {
    std::lock_guard<std::mutex> lock(state.mutex);
    if (char *start = state.kept.take(size)) {
      state.most_used = std::max(state.most_used, state.used += size);
      state.least_kept = std::min(state.least_kept, state.kept.total());
      return start;
    }
  }
  void *start = map_pages(size);
  if (!start) {
    release_idle_memory();
    unmap_emptied(0);
    start = map_pages(size);
  }
  if (start)
    release([size](Pages &locked) {
      locked.most_used = std::max(locked.most_used, locked.used += size);
      size_t room = locked.most_used - locked.used + std::max(kLeastSlack, locked.most_used / 16);
      return locked.kept.total() - std::min(room, locked.kept.total());
    });
  return start;
}

void give_back_pages(void *start, size_t size) noexcept {
  Pages &state = pages();
  try {
    std::lock_guard<std::mutex> lock(state.mutex);
    state.used -= size;
    state.kept.add(static_cast<char *>(start), size);
  } catch (const std::bad_alloc &) {
    system::unmap_pages(start, size);
  }
  release_when_idle();
}

void release_idle_memory() noexcept {
  release([](Pages &locked) {
    locked.most_used = locked.used;
    return locked.kept.total();
  });
  system::trim_heap();
}

void release_when_idle() noexcept {
  Pages &state = pages();
  if (!state.is_active.load(std::memory_order_relaxed))
    state.is_active = true;
  if (state.has_janitor.load(std::memory_order_relaxed) || state.has_janitor.exchange(true))
    return;
  if (!system::start_thread(janitor))
    state.has_janitor = false;
}

void forget_janitor() noexcept {
  pages().has_janitor = false;
}

int64_t kept_bytes() noexcept {
  std::lock_guard<std::mutex> lock(pages().mutex);
  return static_cast<int64_t>(pages().kept.total());
}

} // namespace atb
