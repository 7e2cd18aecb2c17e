#include "mock.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <c10/core/CachingDeviceAllocator.h>
#include <c10/core/DeviceGuard.h>

#include <map>
#include <mutex>

namespace mock {
namespace {

// No processor maps an address that has this bit, so the host crashes if it reads one.
constexpr uintptr_t kDeviceBit = uintptr_t{1} << 54;

// What has not been written yet reads as NaN, or as -1.
using Bytes = std::vector<uint8_t>;
constexpr uint8_t kPoison = 0xff;

std::atomic<int64_t> capacity{int64_t{4} << 30}, emptied_caches{0}, allocated[kDevices];

struct DeviceMemory final : c10::DeviceAllocator {
  struct Block {
    Bytes bytes;
    c10::DeviceIndex device;
  };

  c10::DataPtr allocate(size_t size) override {
    c10::Device device = c10::impl::getDeviceGuardImpl(kType)->getDevice();
    auto fits = [&] { return size <= static_cast<size_t>(capacity - allocated[device.index()]); };
    if (!fits())
      finish_all_streams();
    TORCH_CHECK_WITH(OutOfMemoryError, fits(), device, " has no room for ", size, " bytes");
    allocated[device.index()] += static_cast<int64_t>(size);
    auto *block = new Block{Bytes(size, kPoison), device.index()};
    uintptr_t address = size ? reinterpret_cast<uintptr_t>(block->bytes.data()) | kDeviceBit : 0;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return {reinterpret_cast<void *>(address), block, release, device};
  }

  static void release(void *context) {
    std::unique_ptr<Block> block(static_cast<Block *>(context));
    allocated[block->device] -= static_cast<int64_t>(block->bytes.size());
  }

  void copy_data(void *to, const void *from, size_t size) const override {
    finish_all_streams();
    memcpy(host_address(to), host_address(from), size);
  }

  c10::CachingDeviceAllocator::DeviceStats getDeviceStats(c10::DeviceIndex device) override {
    c10::CachingDeviceAllocator::DeviceStats stats;
    stats.allocated_bytes[0].current = stats.reserved_bytes[0].current = allocated[device];
    return stats;
  }
  std::pair<size_t, size_t> getMemoryInfo(c10::DeviceIndex device) override {
    return {capacity - allocated[device], capacity};
  }
  void emptyCache(c10::MempoolId_t) override {
    finish_all_streams();
    emptied_caches++;
  }
  bool initialized() override { return true; }
  void recordStream(const c10::DataPtr &, c10::Stream) override {}
  void resetAccumulatedStats(c10::DeviceIndex) override {}
  void resetPeakStats(c10::DeviceIndex) override {}
};

// A block's memory is never freed, but poisoned once nothing holds it.
struct PinnedMemory final : c10::Allocator {
  static inline std::mutex &mutex = *new std::mutex;
  static inline auto &blocks = *new std::map<void *, std::shared_ptr<Bytes>>;

  c10::DataPtr allocate(size_t size) override {
    auto *bytes = new Bytes(size, kPoison);
    auto poison = [](Bytes *freed) { std::fill(freed->begin(), freed->end(), kPoison); };
    std::lock_guard<std::mutex> lock(mutex);
    blocks[bytes] = {bytes, poison};
    return {bytes->data(), bytes, release, c10::kCPU};
  }

  static void release(void *context) {
    std::lock_guard<std::mutex> lock(mutex);
    blocks.erase(context);
  }

  void copy_data(void *to, const void *from, size_t size) const override {
    default_copy_data(to, from, size);
  }
};

struct Hooks final : at::PrivateUse1HooksInterface {
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex) const override { return true; }
  c10::DeviceIndex deviceCount() const override { return kDevices; }
  bool isPinnedPtr(const void *data) const override { return is_pinned(data); }
  c10::Allocator *getPinnedMemoryAllocator() const override {
    static auto *pinned = new PinnedMemory;
    return pinned;
  }
  // The CPU's kernels draw the numbers.
  const at::Generator &getDefaultGenerator(c10::DeviceIndex) const override {
    return at::detail::getDefaultCPUGenerator();
  }
  void resizePrivateUse1Bytes(const c10::Storage &storage, size_t size) const override {
    c10::DeviceGuard guard(storage.device());
    c10::DataPtr larger = device_allocator()->allocate(size);
    device_allocator()->copy_data(larger.get(), storage.data(), std::min(size, storage.nbytes()));
    storage.set_data_ptr_noswap(std::move(larger));
    storage.set_nbytes(size);
  }
};

const bool is_registered = (c10::SetAllocator(kType, device_allocator()),
                            at::RegisterPrivateUse1HooksInterface(new Hooks), true);

} // namespace

c10::Allocator *device_allocator() {
  static auto *allocator = new DeviceMemory;
  return allocator;
}

void *host_address(const void *on_device) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(on_device) & ~kDeviceBit);
}

void set_capacity(int64_t bytes) {
  capacity = bytes;
}

int64_t count_emptied_caches() {
  return emptied_caches;
}

bool is_pinned(const void *data) {
  std::lock_guard<std::mutex> lock(PinnedMemory::mutex);
  return std::any_of(PinnedMemory::blocks.begin(), PinnedMemory::blocks.end(),
                     [&](const auto &block) { return block.second->data() == data; });
}

std::shared_ptr<void> hold_pinned_block(void *context) {
  std::lock_guard<std::mutex> lock(PinnedMemory::mutex);
  auto found = PinnedMemory::blocks.find(context);
  return found == PinnedMemory::blocks.end() ? nullptr : found->second;
}

} // namespace mock
