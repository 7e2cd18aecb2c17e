// libtorch keeps its modes per OS thread, and hosts move their tasks between threads. So the modes
// travel with each call, and hold for that call alone.
#pragma once

#include "versions.h"

#include <atenbind/abi.h>

#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>

namespace atb {

class ModeGuard {
public:
  explicit ModeGuard(atb_modes modes);
  ~ModeGuard();
  ModeGuard(const ModeGuard &) = delete;
  ModeGuard &operator=(const ModeGuard &) = delete;

private:
  atb_modes modes_;
  Optional<c10::InferenceMode> inference_;
  Optional<c10::AutoGradMode> grad_;
};

atb_error *set_autocast(atb_modes *modes, int64_t device_type, int64_t dtype) noexcept;

// The thread count is also per OS thread. This brings the caller's up to date.
void follow_thread_count();

} // namespace atb
