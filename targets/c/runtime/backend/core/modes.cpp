#include "modes.h"

#include "../../front/bridge.h"
#include "../functions/functions.h"
#include "errors.h"

#include <ATen/Parallel.h>
#include <ATen/autocast_mode.h>

namespace atb {
namespace {

// Above the two flags, the modes have room for the autocast of four device types. An entry is
// the device type plus one, and the dtype; zero is unused.
constexpr int kEntries = 4, kEntryBits = 14, kDtypeBits = 7;

int shift_of(int entry) {
  return 2 + entry * kEntryBits;
}
uint64_t entry_at(atb_modes modes, int entry) {
  return modes >> shift_of(entry) & ((1U << kEntryBits) - 1);
}
int64_t device_in(uint64_t entry) {
  return static_cast<int64_t>(entry >> kDtypeBits) - 1;
}

#if ATB_LIBTORCH_AT_LEAST(2, 4)
bool has_autocast(c10::DeviceType type) {
  return at::autocast::is_autocast_available(type);
}

void switch_autocast(c10::DeviceType type, at::ScalarType dtype, bool enabled) {
  at::autocast::set_autocast_dtype(type, dtype);
  at::autocast::set_autocast_enabled(type, enabled);
}
#else
bool has_autocast(c10::DeviceType type) {
  return type == c10::kCPU || type == c10::kCUDA || type == c10::kXPU;
}

void switch_autocast(c10::DeviceType type, at::ScalarType dtype, bool enabled) {
  using namespace at::autocast;
  (type == c10::kCPU    ? set_autocast_cpu_dtype
   : type == c10::kCUDA ? set_autocast_gpu_dtype
                        : set_autocast_xpu_dtype)(dtype);
  c10::impl::tls_set_dispatch_key_excluded(get_autocast_dispatch_key_from_device_type(type),
                                           !enabled);
}
#endif

void switch_all(atb_modes modes, bool enabled) {
  if (!(modes >> shift_of(0)))
    return;
  // The cache of cast weights would outlive the call, and miss a later change to a weight.
  at::autocast::set_autocast_cache_enabled(!enabled);
  for (int i = 0; i < kEntries; i++)
    if (uint64_t entry = entry_at(modes, i))
      switch_autocast(static_cast<c10::DeviceType>(device_in(entry)),
                      static_cast<at::ScalarType>(entry & ((1U << kDtypeBits) - 1)), enabled);
}

atb_modes with_autocast(atb_modes modes, int64_t device_type, int64_t dtype) {
  if (!has_autocast(to_enum<c10::DeviceType>(device_type)))
    fail(ATB_KIND_VALUE, "this libtorch has no autocast for that type of device");
  if (dtype != -1 && dtype != static_cast<int64_t>(at::kHalf) &&
      dtype != static_cast<int64_t>(at::kBFloat16))
    fail(ATB_KIND_VALUE, "autocast takes float16 or bfloat16");
  for (int i = 0; i < kEntries; i++)
    if (device_in(entry_at(modes, i)) == device_type)
      modes ^= entry_at(modes, i) << shift_of(i);
  if (dtype == -1)
    return modes;
  for (int i = 0; i < kEntries; i++)
    if (!entry_at(modes, i))
      return modes | static_cast<uint64_t>((device_type + 1) << kDtypeBits | dtype) << shift_of(i);
  fail(ATB_KIND_VALUE, "autocast can be on for four types of device at most");
}

std::atomic<int> chosen_threads{0};
ATB_QUICK_TLS thread_local int applied_threads = -1;

} // namespace

ModeGuard::ModeGuard(atb_modes modes) : modes_(modes) {
  if (modes & ATB_MODE_INFERENCE)
    inference_.emplace();
  grad_.emplace(!(modes & ATB_MODE_NO_GRAD));
  switch_all(modes, true);
}

ModeGuard::~ModeGuard() {
  switch_all(modes_, false);
}

atb_error *set_autocast(atb_modes *modes, int64_t device_type, int64_t dtype) noexcept {
  try {
    *modes = with_autocast(*modes, device_type, dtype);
    return nullptr;
  } catch (...) {
    return capture_error("autocast");
  }
}

void follow_thread_count() {
  int chosen = chosen_threads.load(std::memory_order_acquire);
  if (C10_LIKELY(applied_threads == chosen))
    return;
  at::init_num_threads();
  applied_threads = chosen;
}

namespace runtime {

static int thread_count(int64_t count) {
  if (count < 1 || count > 4096)
    fail(ATB_KIND_VALUE, "a thread count must be from 1 to 4096, not " + std::to_string(count));
  return static_cast<int>(count);
}

int64_t num_threads() {
  return at::get_num_threads();
}

void set_num_threads(int64_t count) {
  at::set_num_threads(thread_count(count));
  chosen_threads.store(thread_count(count), std::memory_order_release);
}

int64_t num_interop_threads() {
  return static_cast<int64_t>(at::get_num_interop_threads());
}

void set_num_interop_threads(int64_t count) {
  at::set_num_interop_threads(thread_count(count));
}

bool is_grad_enabled() {
  return c10::GradMode::is_enabled();
}

bool is_inference_mode_enabled() {
  return c10::InferenceMode::is_enabled();
}

bool is_autocast_enabled(c10::DeviceType type) {
  return has_autocast(type) && !c10::impl::tls_is_dispatch_key_excluded(
                                   at::autocast::get_autocast_dispatch_key_from_device_type(type));
}

} // namespace runtime
} // namespace atb
