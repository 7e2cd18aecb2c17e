#include "accelerators.h"

#include "../../system/memory.h"
#include "../locks.h"
#include "../versions.h"
#include "pressure.h"
#include "thread_memory.h"

#if ATB_LIBTORCH_AT_LEAST(2, 9)
#include <c10/core/CachingDeviceAllocator.h>
#endif

#include <map>
#include <mutex>

namespace atb {
namespace {

std::atomic<c10::Device> first_seen{c10::Device(c10::kCPU)};

void note_accelerator(c10::Device device) {
  if (!uses_accelerator() && !device.is_meta())
    first_seen = device;
}

} // namespace

bool uses_accelerator() noexcept {
  return !first_accelerator().is_cpu();
}

c10::Device first_accelerator() noexcept {
  return first_seen.load(std::memory_order_relaxed);
}

#if ATB_LIBTORCH_AT_LEAST(2, 9)
namespace {

// Asking takes the allocator's lock and copies all its figures, so small results do so in turn.
constexpr unsigned kResultsBetweenLooks = 8;
constexpr int64_t kAlwaysLookBytes = int64_t{1} << 20;

c10::DeviceAllocator *allocator_of(c10::Device device) {
  return device.has_index() ? dynamic_cast<c10::DeviceAllocator *>(c10::GetAllocator(device.type()))
                            : nullptr;
}

class DeviceBudget {
public:
  DeviceBudget(c10::DeviceAllocator *allocator, c10::DeviceIndex index)
      : allocator_(allocator), index_(index) {
    restart();
  }

  // The share of its own budget that the device has used counts as that share of the host's.
  void look() {
    int64_t now = allocator_->getDeviceStats(index_).allocated_bytes[0].current;
    double share = static_cast<double>(std::max<int64_t>(now - live_, 0)) /
                   static_cast<double>(budget_for(live_, room_));
    charge(static_cast<int64_t>(std::min(share * static_cast<double>(budget()), 1e18)));
  }

  void restart() {
    auto stats = allocator_->getDeviceStats(index_);
    live_ = stats.allocated_bytes[0].current;
    room_ = free_bytes() + std::max<int64_t>(stats.reserved_bytes[0].current - live_, 0);
    charge(0);
  }

  void empty_cache() { allocator_->emptyCache(); }

private:
  void charge(int64_t bytes) { add_pressure(bytes - std::exchange(charged_, bytes)); }

  int64_t free_bytes() {
#if ATB_LIBTORCH_AT_LEAST(2, 10)
    try {
      return static_cast<int64_t>(allocator_->getMemoryInfo(index_).first);
    } catch (const c10::NotImplementedError &) { // NOLINT(bugprone-empty-catch): guessed below
    }
#endif
    return system::memory_limit();
  }

  c10::DeviceAllocator *allocator_;
  c10::DeviceIndex index_;
  int64_t live_ = 0, room_ = 0, charged_ = 0;
};

struct Devices {
  std::mutex &mutex = new_process_mutex();
  std::map<std::pair<c10::DeviceAllocator *, c10::DeviceIndex>, DeviceBudget> budgets;
  std::atomic<bool> has_run_out{false}; // since the last collection
};

Devices &devices() {
  static Devices &all = *new Devices;
  return all;
}

// A device that has failed says so in the next operator on it.
void on_each_device(void (DeviceBudget::*step)()) noexcept try {
  std::lock_guard<std::mutex> lock(devices().mutex);
  for (auto &entry : devices().budgets)
    (entry.second.*step)();
} catch (const std::exception &) { // NOLINT(bugprone-empty-catch)
}

} // namespace

bool follow_accelerator(c10::Device device, int64_t result_bytes) noexcept try {
  note_accelerator(device);
  c10::DeviceAllocator *allocator = allocator_of(device);
  if (!allocator)
    return false;
  if (ThreadMemory::own().device_results++ % kResultsBetweenLooks == 0 ||
      result_bytes >= kAlwaysLookBytes) {
    std::lock_guard<std::mutex> lock(devices().mutex);
    auto place =
        devices().budgets.try_emplace({allocator, device.index()}, allocator, device.index());
    place.first->second.look();
  }
  return true;
} catch (const std::exception &) {
  return false;
}

void note_collection_on_accelerators() noexcept {
  if (devices().has_run_out.exchange(false))
    on_each_device(&DeviceBudget::empty_cache);
  on_each_device(&DeviceBudget::restart);
}

void make_room_on_accelerators() noexcept {
  devices().has_run_out = true;
  on_each_device(&DeviceBudget::empty_cache);
}

int64_t count_failed_allocations(c10::Device device) noexcept try {
  if (device.is_cpu())
    return ThreadMemory::own().failed_allocations;
  c10::DeviceAllocator *allocator = allocator_of(device);
  return allocator ? allocator->getDeviceStats(device.index()).num_ooms : 0;
} catch (const std::exception &) {
  return 0;
}

#else

bool follow_accelerator(c10::Device device, int64_t) noexcept {
  note_accelerator(device);
  return false;
}

void note_collection_on_accelerators() noexcept {}

void make_room_on_accelerators() noexcept {}

int64_t count_failed_allocations(c10::Device device) noexcept {
  return device.is_cpu() ? ThreadMemory::own().failed_allocations : 0;
}

#endif

} // namespace atb
