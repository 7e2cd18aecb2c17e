// The processor flushes denormals by thread, and the host's own arithmetic shares the thread. So
// the switch is on only while libtorch runs.
#pragma once

#include "attention.h"

#include <c10/macros/Macros.h>

namespace atb {

// While set_flush_denormal is on, this sets the thread to `flush` and then back again.
class Denormals {
public:
  explicit Denormals(bool flush) noexcept {
    if (C10_UNLIKELY(needs_attention() & kFlushDenormals) && exchange(flush) != flush)
      restore_ = flush ? kKeep : kFlush;
  }
  ~Denormals() {
    if (C10_UNLIKELY(restore_ != kNothing))
      exchange(restore_ == kFlush);
  }
  Denormals(const Denormals &) = delete;
  Denormals &operator=(const Denormals &) = delete;

private:
  [[gnu::cold, gnu::noinline]] static bool exchange(bool flush) noexcept;

  enum { kNothing, kKeep, kFlush } restore_ = kNothing;
};

namespace runtime {
bool set_flush_denormal(bool enabled);
}

} // namespace atb
