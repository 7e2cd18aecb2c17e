// The functions of libtorch-decls/runtime/limits.yaml.
#pragma once

#include "functions.h"

namespace atb {

struct FloatInfo {
  int64_t bits;
  double eps, max, min, tiny, resolution;
};

struct IntInfo {
  int64_t bits;
  at::Scalar max, min;
};

template <> inline constexpr const char *kObjectName<FloatInfo> = "what finfo returns";
template <> inline constexpr const char *kObjectName<IntInfo> = "what iinfo returns";

namespace runtime {

FloatInfo finfo(Optional<at::ScalarType> dtype);
IntInfo iinfo(at::ScalarType dtype);

inline int64_t float_info_bits(const FloatInfo &self) {
  return self.bits;
}
inline double float_info_eps(const FloatInfo &self) {
  return self.eps;
}
inline double float_info_max(const FloatInfo &self) {
  return self.max;
}
inline double float_info_min(const FloatInfo &self) {
  return self.min;
}
inline double float_info_tiny(const FloatInfo &self) {
  return self.tiny;
}
inline double float_info_resolution(const FloatInfo &self) {
  return self.resolution;
}
inline int64_t int_info_bits(const IntInfo &self) {
  return self.bits;
}
inline at::Scalar int_info_max(const IntInfo &self) {
  return self.max;
}
inline at::Scalar int_info_min(const IntInfo &self) {
  return self.min;
}

} // namespace runtime
} // namespace atb
