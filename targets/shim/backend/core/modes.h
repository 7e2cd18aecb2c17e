// libtorch keeps its modes per OS thread, and hosts move their tasks between threads. So the modes
// travel with each call: it sets them exactly, and puts back what it found.
#pragma once

#include "../versions.h"
#include "threads.h"

#include <c10/core/ScalarType.h>

#include <array>
#include <memory>

namespace atb {

// For how many types of device autocast can be on at once.
constexpr int kMostAutocasts = 4;

// The bits of the modes that name a context. modes.cpp describes the others.
constexpr int kContextShift = 30, kContextBits = 18;
constexpr atb_modes kContextMask = ((atb_modes{1} << kContextBits) - 1) << kContextShift;

class ModeGuard {
public:
  ModeGuard(Thread &thread, atb_modes modes) : thread_(thread) {
    if (C10_UNLIKELY(modes | thread.modes) || !has_defaults())
      enter(modes);
  }
  ~ModeGuard() {
    if (C10_UNLIKELY(found_) || !has_defaults())
      leave();
  }
  ModeGuard(const ModeGuard &) = delete;
  ModeGuard &operator=(const ModeGuard &) = delete;

private:
  struct Found {
    c10::AutogradState autograd;
    c10::impl::PODLocalDispatchKeySet keys;
    atb_modes modes;
    std::array<at::ScalarType, kMostAutocasts> dtypes; // that the call replaced
    bool autocast_cache;
  };

  // The sets of keys are stored as their difference from the default.
  bool has_defaults() const {
    const c10::AutogradState &state = *thread_.autograd;
    const DispatchKeys::Sets keys = thread_.keys.get();
    return C10_LIKELY(!(keys.included_ | keys.excluded_)) && C10_LIKELY(state.get_grad_mode()) &&
           C10_LIKELY(!state.get_inference_mode()) && C10_LIKELY(state.get_fw_grad_mode()) &&
           C10_LIKELY(state.get_multithreading_enabled()) &&
           C10_LIKELY(!state.get_view_replay_enabled());
  }

  [[gnu::noinline]] void enter(atb_modes modes);
  [[gnu::noinline]] void leave() noexcept;

  Thread &thread_;
  Optional<Found> found_;
};

// Held around code that is not libtorch's own: a script, an extension, a custom gradient. That can
// change thread-local state which no operator does, and which is too slow to save on every call.
class ForeignCode {
public:
  ForeignCode();
  ~ForeignCode();
  ForeignCode(const ForeignCode &) = delete;
  ForeignCode &operator=(const ForeignCode &) = delete;

  // Whether TorchScript optimises on this thread. The part `models` fills it in as the shim loads.
  struct Switch {
    bool (*get)();
    void (*set)(bool);
  };
  static inline Switch script_switch{};

private:
  struct Saved;
  std::unique_ptr<Saved> saved_;
};

// What libtorch has on this thread now, for a callback to run in. context.h adds the rest.
atb_modes current_modes();

// Undefined if autocast is off for that type of device.
at::ScalarType autocast_dtype_in(atb_modes modes, c10::DeviceType type);

// Tells one outermost block of autocast from another. It is 0 outside any.
uint64_t autocast_block_in(atb_modes modes);

// A dtype of -1 turns autocast off for that type of device.
atb_modes with_autocast(atb_modes modes, int64_t device_type, int64_t dtype);
atb_error *set_autocast(atb_modes *modes, int64_t device_type, int64_t dtype) noexcept;

namespace runtime {

bool is_grad_enabled();
bool is_inference_mode_enabled();
bool is_autocast_enabled(c10::DeviceType type);

} // namespace runtime
} // namespace atb
