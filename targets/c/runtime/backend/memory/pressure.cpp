#include "pressure.h"

#include "../../front/bridge.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <utility>

#ifdef __GLIBC__
#include <fstream>
#include <malloc.h>
#include <unistd.h>
#endif

namespace atb {
namespace {

constexpr int64_t kLeastBudget = int64_t{256} << 20;
constexpr int64_t kBatch = int64_t{1} << 20; // threads share a counter only this often

std::atomic<int64_t> debt{0}, budget{kLeastBudget};
std::atomic<bool> requested{false};

// A thread that ends takes its unreported bytes with it, which is at most a batch.
ATB_QUICK_TLS thread_local int64_t unreported = 0;

#ifdef __GLIBC__
int64_t resident_bytes() noexcept {
  int64_t size = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

// glibc keeps freed memory in each thread's arena, between whatever small things outlived it.
// Giving it back costs page faults later, so that waits until the process has really grown.
void trim_heap() noexcept {
  static std::atomic<int64_t> after_last_trim{0};
  if (resident_bytes() - after_last_trim > budget * 3 / 2) {
    malloc_trim(0);
    after_last_trim = resident_bytes();
  }
}
#else
void trim_heap() noexcept {}
#endif

[[gnu::cold, gnu::noinline]] void report_pressure() noexcept {
  int64_t batch = std::exchange(unreported, 0);
  int64_t total = debt.fetch_add(batch, std::memory_order_relaxed) + batch;
  if (total < 0 || total > budget.load(std::memory_order_relaxed))
    debt.store(0, std::memory_order_relaxed);
  if (total > budget.load(std::memory_order_relaxed))
    requested.store(true, std::memory_order_relaxed);
}

} // namespace

void add_pressure(int64_t bytes) noexcept {
  if (std::abs(unreported += bytes) >= kBatch)
    report_pressure();
}

bool take_collection_request() noexcept {
  return requested.load(std::memory_order_relaxed) && requested.exchange(false);
}

void note_collection(int64_t live_bytes) noexcept {
  budget.store(std::max(kLeastBudget, live_bytes / 2), std::memory_order_relaxed);
  debt.store(0, std::memory_order_relaxed);
  trim_heap();
}

} // namespace atb
