#include "denormals.h"

#include <ATen/Context.h>

#include <utility>

namespace atb {

bool Denormals::exchange(bool flush) noexcept {
  thread_local bool is_flushing = false;
  at::globalContext().setFlushDenormal(flush);
  return std::exchange(is_flushing, flush);
}

bool runtime::set_flush_denormal(bool enabled) {
  bool is_supported = at::globalContext().setFlushDenormal(false);
  set_attention(kFlushDenormals, enabled && is_supported);
  return is_supported;
}

} // namespace atb
