#include "accelerators.h"

#include "../locks.h"
#include "../versions.h"
#include "pressure.h"
#include "thread_memory.h"

#if ATB_LIBTORCH_AT_LEAST(2, 9)
#include <c10/core/CachingDeviceAllocator.h>

#include <map>
#include <mutex>

namespace atb {
namespace {

// Asking takes the allocator's lock and copies all its figures, so small results do so in turn.
constexpr unsigned kResultsBetweenLooks = 8;
constexpr int64_t kAlwaysLookBytes = int64_t{1} << 20;

struct Seen {
  std::mutex &mutex = new_process_mutex();
  std::map<std::pair<c10::DeviceAllocator *, c10::DeviceIndex>, int64_t> bytes;
};

Seen &seen() {
  static Seen &devices = *new Seen;
  return devices;
}

void look(c10::DeviceAllocator *allocator, c10::DeviceIndex index, int64_t &counted) {
  int64_t now = allocator->getDeviceStats(index).allocated_bytes[0].current;
  add_pressure(now - std::exchange(counted, now));
}

} // namespace

bool follow_accelerator(c10::Device device, int64_t result_bytes) noexcept try {
  auto *allocator = dynamic_cast<c10::DeviceAllocator *>(c10::GetAllocator(device.type()));
  if (!allocator || !device.has_index())
    return false;
  if (ThreadMemory::own().device_results++ % kResultsBetweenLooks == 0 ||
      result_bytes >= kAlwaysLookBytes) {
    std::lock_guard<std::mutex> lock(seen().mutex);
    look(allocator, device.index(), seen().bytes[{allocator, device.index()}]);
  }
  return true;
} catch (const std::exception &) {
  return false;
}

int64_t measure_accelerators() noexcept try {
  int64_t total = 0;
  std::lock_guard<std::mutex> lock(seen().mutex);
  for (auto &[device, counted] : seen().bytes) {
    look(device.first, device.second, counted);
    total += counted;
  }
  return total;
} catch (const std::exception &) {
  return 0;
}

} // namespace atb

#else

bool atb::follow_accelerator(c10::Device, int64_t) noexcept {
  return false;
}

int64_t atb::measure_accelerators() noexcept {
  return 0;
}

#endif
