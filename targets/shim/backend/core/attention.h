// What is rare, and yet every call must look for. It is one word, so that looking costs one load.
#pragma once

#include <atomic>

namespace atb {

enum Attention : unsigned {
  kLoansReturned = 1,
  kWarningsWaiting = 2,
  kFlushDenormals = 4,
  kHasWarningHandler = 8,
  kHasCasts = 16,
  kExiting = 32,
  kForking = 64,
  kHasDefaultDevice = 128
};

inline std::atomic<unsigned> attention{0};

inline unsigned needs_attention() noexcept {
  return attention.load(std::memory_order_relaxed);
}

inline void set_attention(Attention reason, bool needed) noexcept {
  if (needed)
    attention.fetch_or(reason, std::memory_order_relaxed);
  else
    attention.fetch_and(~reason, std::memory_order_relaxed);
}

} // namespace atb
