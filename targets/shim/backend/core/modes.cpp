#include "modes.h"

#include "../../front/bridge.h"
#include "autocast.h"
#include "casts.h"
#include "errors.h"

#include <ATen/ThreadLocalState.h>
#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>

namespace atb {
namespace {

// Above the two flags, the modes have an entry for each type of device that has autocast, then the
// number of a context, and then the number of the block of autocast. An entry is the device type
// plus one, and a bit that is set for bfloat16; zero is unused.
constexpr int kEntryBits = 7, kBlockShift = kContextShift + kContextBits;
static_assert(kContextShift == 2 + kMostAutocasts * kEntryBits);
static_assert(c10::COMPILE_TIME_MAX_DEVICE_TYPES < 1 << (kEntryBits - 1));

int shift_of(int entry) {
  return 2 + entry * kEntryBits;
}
uint64_t entry_at(atb_modes modes, int entry) {
  return modes >> shift_of(entry) & ((1U << kEntryBits) - 1);
}
c10::DeviceType device_in(uint64_t entry) {
  return static_cast<c10::DeviceType>(static_cast<int>(entry >> 1) - 1);
}
at::ScalarType dtype_in(uint64_t entry) {
  return entry & 1 ? at::kBFloat16 : at::kHalf;
}
uint64_t make_entry(int64_t device_type, int64_t dtype) {
  return static_cast<uint64_t>(device_type + 1) << 1 |
         (dtype == static_cast<int64_t>(at::kBFloat16));
}

atb_modes new_autocast_block() {
  static std::atomic<uint64_t> blocks{0};
  return (blocks++ % (UINT64_MAX >> kBlockShift) + 1) << kBlockShift;
}

c10::AutogradState autograd_state(atb_modes modes) {
  bool inference = modes & ATB_MODE_INFERENCE;
  return {!(modes & ATB_MODE_NO_GRAD), inference, !inference, !inference};
}

// The key that libtorch reserves for tests is theirs to leave on. The conformance check does.
void restore_keys(const DispatchKeys &keys, DispatchKeys::Sets found) {
  const uint64_t testing =
      c10::DispatchKeySet(c10::DispatchKey::TESTING_ONLY_GenericMode).raw_repr();
  keys.set({(found.included_ & ~testing) | (keys.get().included_ & testing), found.excluded_});
}

} // namespace

atb_modes with_autocast(atb_modes modes, int64_t device_type, int64_t dtype) {
  if (!is_member<c10::DeviceType>(device_type))
    fail(ATB_KIND_VALUE, no_member(device_type));
  if (!has_autocast(static_cast<c10::DeviceType>(device_type)))
    fail(ATB_KIND_VALUE, "this libtorch has no autocast for that type of device");
  if (dtype != -1 && dtype != static_cast<int64_t>(at::kHalf) &&
      dtype != static_cast<int64_t>(at::kBFloat16))
    fail(ATB_KIND_VALUE, "autocast takes float16 or bfloat16");
  for (int i = 0; i < kMostAutocasts; i++)
    if (device_in(entry_at(modes, i)) == static_cast<c10::DeviceType>(device_type))
      modes ^= entry_at(modes, i) << shift_of(i);
  if (dtype == -1)
    return modes;
  for (int i = 0; i < kMostAutocasts; i++)
    if (!entry_at(modes, i))
      return modes | make_entry(device_type, dtype) << shift_of(i) |
             (autocast_block_in(modes) ? 0 : new_autocast_block());
  fail(ATB_KIND_VALUE, "autocast can be on for four types of device at most");
}

void ModeGuard::enter(atb_modes modes) {
  DispatchKeys::Sets keys = thread_.keys.get();
  found_.emplace(Found{*thread_.autograd, keys, std::exchange(thread_.modes, modes), {}, false});
  *thread_.autograd = autograd_state(modes);
  // What is excluded by default is autocast, for every type of device.
  constexpr c10::DispatchKeySet kViews(c10::DispatchKey::ADInplaceOrView);
  c10::DispatchKeySet excluded = keys.excluded() | c10::default_excluded_set;
  if (modes & ATB_MODE_INFERENCE) {
    keys.set_included(keys.included() - kViews);
    keys.set_excluded(excluded | c10::autograd_dispatch_keyset);
  } else {
    keys.set_included(keys.included() | kViews);
    keys.set_excluded(excluded - c10::autograd_dispatch_keyset - kViews);
  }
  bool casts = autocast_block_in(modes);
  keys.set_included(casts ? keys.included().add(kCastCacheKey)
                          : keys.included().remove(kCastCacheKey));
  thread_.keys.set(keys);
  if (!casts)
    return;
  found_->autocast_cache = at::autocast::is_autocast_cache_enabled();
  at::autocast::set_autocast_cache_enabled(false);
  for (int i = 0; i < kMostAutocasts; i++)
    if (uint64_t entry = entry_at(modes, i)) {
      found_->dtypes[i] = get_autocast_dtype(device_in(entry));
      set_autocast_dtype(device_in(entry), dtype_in(entry));
      set_autocast_enabled(device_in(entry), true);
    }
}

void ModeGuard::leave() noexcept {
  *thread_.autograd = found_ ? found_->autograd : autograd_state(0);
  restore_keys(thread_.keys, found_ ? found_->keys : DispatchKeys::Sets{});
  atb_modes modes = found_ ? std::exchange(thread_.modes, found_->modes) : 0;
  if (!autocast_block_in(modes))
    return;
  for (int i = 0; i < kMostAutocasts; i++)
    if (uint64_t entry = entry_at(modes, i))
      set_autocast_dtype(device_in(entry), found_->dtypes[i]);
  at::autocast::set_autocast_cache_enabled(found_->autocast_cache);
}

at::ScalarType autocast_dtype_in(atb_modes modes, c10::DeviceType type) {
  for (int i = 0; i < kMostAutocasts; i++)
    if (device_in(entry_at(modes, i)) == type)
      return dtype_in(entry_at(modes, i));
  return at::ScalarType::Undefined;
}

uint64_t autocast_block_in(atb_modes modes) {
  return modes >> kBlockShift;
}

struct ForeignCode::Saved {
  at::ThreadLocalState state;
  at::ScalarType cpu = get_autocast_dtype(c10::kCPU), cuda = get_autocast_dtype(c10::kCUDA);
  bool autocast_cache = at::autocast::is_autocast_cache_enabled();
  bool optimizes = script_switch.get && script_switch.get();
};

ForeignCode::ForeignCode() : saved_(std::make_unique<Saved>()) {
  this_thread().call_flags |= kRanForeignCode;
}

ForeignCode::~ForeignCode() {
  // The call's ModeGuard sees to the keys.
  c10::impl::LocalDispatchKeySet keys = c10::impl::tls_local_dispatch_key_set();
  at::ThreadLocalState::setThreadLocalState(saved_->state);
  c10::impl::_force_tls_local_dispatch_key_set(keys);
  set_autocast_dtype(c10::kCPU, saved_->cpu);
  set_autocast_dtype(c10::kCUDA, saved_->cuda);
  at::autocast::set_autocast_cache_enabled(saved_->autocast_cache);
  if (script_switch.set)
    script_switch.set(saved_->optimizes);
}

atb_modes current_modes() {
  atb_modes modes = (c10::GradMode::is_enabled() ? 0 : ATB_MODE_NO_GRAD) |
                    (c10::InferenceMode::is_enabled() ? ATB_MODE_INFERENCE : 0) |
                    autocast_block_in(this_thread().modes) << kBlockShift;
  for (c10::DeviceType type :
       {c10::kCPU, c10::kCUDA, c10::kXPU, c10::kMPS, c10::kHPU, c10::kPrivateUse1})
    if (runtime::is_autocast_enabled(type))
      modes = with_autocast(modes, static_cast<int64_t>(type),
                            static_cast<int64_t>(get_autocast_dtype(type)));
  return modes;
}

atb_error *set_autocast(atb_modes *modes, int64_t device_type, int64_t dtype) noexcept {
  try {
    *modes = with_autocast(*modes, device_type, dtype);
    return nullptr;
  } catch (...) {
    return capture_error("autocast");
  }
}

namespace runtime {

bool is_grad_enabled() {
  return c10::GradMode::is_enabled();
}

bool is_inference_mode_enabled() {
  return c10::InferenceMode::is_enabled();
}

bool is_autocast_enabled(c10::DeviceType type) {
  return has_autocast(type) && is_autocast_on(type);
}

} // namespace runtime
} // namespace atb
