#include "default_device.h"

#include "attention.h"

#include <c10/core/impl/DeviceGuardImplInterface.h>

namespace atb {
namespace {

std::atomic<c10::Device> default_device{c10::Device(c10::kCPU)};

void make_current(Thread &thread, c10::Device device) {
  c10::impl::getDeviceGuardImpl(device.type())->setDevice(device);
  thread.device = device;
}

} // namespace

void choose_default_device(c10::Device device) {
  Thread &thread = this_thread();
  make_current(thread, device);
  if (thread.callback_depth) // libtorch may put the old one back as the callback ends
    thread.device = c10::kCPU;
  default_device = device;
  set_attention(kHasDefaultDevice, true);
}

// A callback keeps the device that libtorch gave it: that of its stream, or of its gradient.
void follow_default_device(Thread &thread) {
  c10::Device device = default_device.load();
  if (thread.device != device && !thread.callback_depth.load(std::memory_order_relaxed))
    make_current(thread, device);
}

} // namespace atb
