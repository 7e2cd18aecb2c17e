// The libtorch in use, and its devices. Accelerators are reached through libtorch's hooks, so the
// shim needs no CUDA or other toolkit to build.
#include "../core/default_device.h"
#include "../memory/allocator.h"
#include "../memory/pages.h"
#include "../memory/pressure.h"
#include "helpers.h"

#include <ATen/Context.h>
#include <ATen/Version.h>

#if ATB_LIBTORCH_AT_LEAST(2, 9)
#include <c10/core/CachingDeviceAllocator.h>
#endif

namespace atb::runtime {
namespace {

void require_backend(c10::DeviceType type) {
  if (!c10::impl::hasDeviceGuardImpl(type))
    fail(ATB_KIND_MISSING_BACKEND, "this libtorch (" TORCH_VERSION ") was built without the " +
                                       c10::DeviceTypeName(type) + " backend");
}

bool is_accelerator(c10::DeviceType type) {
  return type != c10::kCPU && type != c10::kMeta;
}

[[noreturn]] void lacks(const char *ability, c10::DeviceType type) {
  fail(ATB_KIND_NOT_IMPLEMENTED,
       c10::str("libtorch " TORCH_VERSION " cannot ", ability, " for ", type));
}

#if ATB_LIBTORCH_AT_LEAST(2, 9)
c10::DeviceAllocator *caching_allocator(c10::DeviceType type) {
  return is_accelerator(type) ? dynamic_cast<c10::DeviceAllocator *>(c10::GetAllocator(type))
                              : nullptr;
}
#endif

} // namespace

c10::Device resolve_device(c10::Device device) {
  require_backend(device.type());
  if (!is_accelerator(device.type()))
    return device;
  if (device.index() >= device_count(device.type()) || !device_available(device.type()))
    fail(ATB_KIND_VALUE, "there is no device " + device.str());
#if ATB_LIBTORCH_AT_LEAST(2, 6)
  at::globalContext().lazyInitDevice(device.type());
#else
  if (device.is_cuda())
    at::globalContext().lazyInitCUDA();
#endif
  return device.has_index() ? device : c10::impl::getDeviceGuardImpl(device.type())->getDevice();
}

int64_t memory_budget() {
  return budget();
}

void set_memory_budget(int64_t bytes) {
  if (bytes < 0)
    fail(ATB_KIND_VALUE, "a budget is a number of bytes, or 0 for the default");
  choose_budget(bytes);
}

std::string libtorch_config() {
  return at::show_config();
}

c10::Device parse_device(const std::string &name) {
  return {name};
}

std::string device_name(c10::Device device) {
  return device.str();
}

bool device_available(c10::DeviceType type) {
  return device_count(type) > 0;
}

int64_t device_count(c10::DeviceType type) {
  if (!c10::impl::hasDeviceGuardImpl(type))
    return 0;
  return type == c10::kMPS ? at::hasMPS() : c10::impl::getDeviceGuardImpl(type)->deviceCount();
}

void set_device(c10::Device device) {
  device = resolve_device(device);
  if (is_accelerator(device.type()))
    choose_default_device(device);
}

c10::Device current_device(c10::DeviceType type) {
  return resolve_device(type);
}

void synchronize(c10::Device device) {
  device = resolve_device(device);
  if (device.is_cuda())
    at::detail::getCUDAHooks().deviceSynchronize(device.index());
  else if (device.is_mps())
    at::detail::getMPSHooks().deviceSynchronize();
  else if (is_accelerator(device.type()))
#if ATB_LIBTORCH_AT_LEAST(2, 6)
    c10::impl::getDeviceGuardImpl(device.type())->synchronizeDevice(device.index());
#else
    current_stream(device).synchronize();
#endif
}

void empty_cache(c10::DeviceType type) {
  require_backend(type);
  if (!is_accelerator(type))
    return type == c10::kCPU ? release_idle_memory() : void();
  if (type == c10::kMPS)
    return at::detail::getMPSHooks().emptyCache();
#if ATB_LIBTORCH_AT_LEAST(2, 9)
  if (c10::DeviceAllocator *allocator = caching_allocator(type))
    return allocator->initialized() ? allocator->emptyCache() : void();
#endif
  lacks("empty the cache", type);
}

std::tuple<int64_t, int64_t, int64_t, int64_t> memory_stats(c10::Device device) {
  device = resolve_device(device);
  if (device.is_cpu()) {
    if (!has_allocator())
      fail(ATB_KIND_NOT_IMPLEMENTED, "the CPU's figures come from the shim's allocator, which "
                                     "ATENBIND_ALLOCATOR=off or the program's own has replaced");
    TensorBytes bytes = tensor_bytes();
    return {bytes.now, bytes.most, bytes.reserved, bytes.most_reserved};
  }
#if ATB_LIBTORCH_AT_LEAST(2, 9)
  if (c10::DeviceAllocator *allocator = caching_allocator(device.type())) {
    const auto stats = allocator->getDeviceStats(device.index());
    const auto &allocated = stats.allocated_bytes[0], &reserved = stats.reserved_bytes[0]; // totals
    return {allocated.current, allocated.peak, reserved.current, reserved.peak};
  }
#endif
  lacks("give memory statistics", device.type());
}

c10::Stream current_stream(c10::Device device) {
  device = resolve_device(device);
  return c10::impl::getDeviceGuardImpl(device.type())->getStream(device);
}

c10::Device stream_device(const c10::Stream &self) {
  return self.device();
}

} // namespace atb::runtime
