#include "dtype_limits.h"

#include "helpers.h"

#include <c10/core/DefaultDtype.h>

#include <cmath>

namespace atb::runtime {
namespace {

template <class T> FloatInfo limits_of_float() {
  using Limits = std::numeric_limits<T>;
  auto wide = [](T number) { return static_cast<double>(number); };
  return {sizeof(T) * 8,          wide(Limits::epsilon()), wide(Limits::max()),
          wide(Limits::lowest()), wide(Limits::min()),     std::pow(10, -Limits::digits10)};
}

template <class T> IntInfo limits_of_integer() {
  return {sizeof(T) * 8, std::numeric_limits<T>::max(), std::numeric_limits<T>::min()};
}

} // namespace

FloatInfo finfo(Optional<at::ScalarType> given) {
  at::ScalarType dtype = given.value_or(c10::get_default_dtype_as_scalartype());
  switch (c10::toRealValueType(dtype)) {
  case at::kDouble:
    return limits_of_float<double>();
  case at::kFloat:
    return limits_of_float<float>();
  case at::kHalf:
    return limits_of_float<at::Half>();
  case at::kBFloat16:
    return limits_of_float<at::BFloat16>();
  case at::kFloat8_e5m2:
    return limits_of_float<at::Float8_e5m2>();
  case at::kFloat8_e4m3fn:
    return limits_of_float<at::Float8_e4m3fn>();
#if ATB_LIBTORCH_AT_LEAST(2, 3)
  case at::kFloat8_e5m2fnuz:
    return limits_of_float<at::Float8_e5m2fnuz>();
  case at::kFloat8_e4m3fnuz:
    return limits_of_float<at::Float8_e4m3fnuz>();
#endif
#if ATB_LIBTORCH_AT_LEAST(2, 7)
  case at::kFloat8_e8m0fnu:
    return limits_of_float<at::Float8_e8m0fnu>();
#endif
  default:
    fail(ATB_KIND_TYPE,
         dtype_name(dtype) + " is no type of single floats; iinfo describes integers");
  }
}

IntInfo iinfo(at::ScalarType dtype) {
  switch (c10::toUnderlying(dtype)) {
  case at::kByte:
    return limits_of_integer<uint8_t>();
  case at::kChar:
    return limits_of_integer<int8_t>();
  case at::kShort:
    return limits_of_integer<int16_t>();
  case at::kInt:
    return limits_of_integer<int32_t>();
  case at::kLong:
    return limits_of_integer<int64_t>();
#if ATB_LIBTORCH_AT_LEAST(2, 3)
  case at::kUInt16:
    return limits_of_integer<uint16_t>();
  case at::kUInt32:
    return limits_of_integer<uint32_t>();
  case at::kUInt64:
    return limits_of_integer<uint64_t>();
#endif
  default:
    fail(ATB_KIND_TYPE, dtype_name(dtype) + " is no type of integers; finfo describes floats");
  }
}

} // namespace atb::runtime
