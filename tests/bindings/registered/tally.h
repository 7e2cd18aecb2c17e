// All the C++ of tally.yaml. It is copied into the backend's functions/.
#pragma once

#include "../core/convert.h"

namespace atb {

using Tally = std::shared_ptr<std::atomic<int64_t>>;
template <> inline constexpr const char *kObjectName<Tally> = "a tally";

namespace runtime {

inline Tally new_tally(int64_t start) {
  return std::make_shared<std::atomic<int64_t>>(start);
}

inline int64_t tally_raise_by(const Tally &self, int64_t step) {
  return *self += step;
}

} // namespace runtime
} // namespace atb
