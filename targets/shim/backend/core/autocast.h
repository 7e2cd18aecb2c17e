// libtorch's autocast for each type of device, the same in every release.
#pragma once

#include "../versions.h"

#include <c10/core/DeviceType.h>
#include <c10/core/ScalarType.h>

#if ATB_KNOWS_SIGNATURES
namespace at::autocast {
TORCH_API bool is_autocast_enabled(c10::DeviceType device_type);
TORCH_API void set_autocast_enabled(c10::DeviceType device_type, bool enabled);
TORCH_API c10::ScalarType get_autocast_dtype(c10::DeviceType device_type);
TORCH_API void set_autocast_dtype(c10::DeviceType device_type, c10::ScalarType dtype);
TORCH_API bool is_autocast_cache_enabled();
TORCH_API void set_autocast_cache_enabled(bool enabled);
} // namespace at::autocast
#else
#include <ATen/autocast_mode.h>
#endif

namespace atb {

#if ATB_LIBTORCH_AT_LEAST(2, 4)
using at::autocast::get_autocast_dtype;
using at::autocast::set_autocast_dtype;
using at::autocast::set_autocast_enabled;

inline bool is_autocast_on(c10::DeviceType type) {
  return at::autocast::is_autocast_enabled(type);
}

inline bool has_autocast(c10::DeviceType type) {
#if ATB_KNOWS_SIGNATURES
  try {
    is_autocast_on(type);
    return true;
  } catch (const std::exception &) { // it refuses a type that has none
    return false;
  }
#else
  return at::autocast::is_autocast_available(type);
#endif
}
#else
inline at::ScalarType get_autocast_dtype(c10::DeviceType type) {
  using namespace at::autocast;
  return (type == c10::kCPU    ? get_autocast_cpu_dtype
          : type == c10::kCUDA ? get_autocast_gpu_dtype
                               : get_autocast_xpu_dtype)();
}

inline void set_autocast_dtype(c10::DeviceType type, at::ScalarType dtype) {
  using namespace at::autocast;
  (type == c10::kCPU    ? set_autocast_cpu_dtype
   : type == c10::kCUDA ? set_autocast_gpu_dtype
                        : set_autocast_xpu_dtype)(dtype);
}

inline void set_autocast_enabled(c10::DeviceType type, bool enabled) {
  c10::impl::tls_set_dispatch_key_excluded(
      at::autocast::get_autocast_dispatch_key_from_device_type(type), !enabled);
}

inline bool is_autocast_on(c10::DeviceType type) {
  return !c10::impl::tls_is_dispatch_key_excluded(
      at::autocast::get_autocast_dispatch_key_from_device_type(type));
}

inline bool has_autocast(c10::DeviceType type) {
  return type == c10::kCPU || type == c10::kCUDA || type == c10::kXPU;
}
#endif

} // namespace atb
