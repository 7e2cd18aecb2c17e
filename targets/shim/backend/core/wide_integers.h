// Newer releases of libtorch have an IValue for the integers above INT64_MAX, which isScalar leaves
// out. In older ones, these give nothing.
#pragma once

#include "../versions.h"

#include <ATen/core/ivalue.h>

namespace atb {

template <class Value, class = void> constexpr bool kHasWideIntegers = false;
template <class Value>
constexpr bool kHasWideIntegers<Value, decltype(void(std::declval<Value>().toUInt()))> = true;

template <class Value = c10::IValue> Optional<uint64_t> wide_integer(const Value &value) {
  if constexpr (kHasWideIntegers<Value>)
    if (value.isUnsigned())
      return value.toUInt();
  return {};
}

template <class Value = c10::IValue, class Scalar = at::Scalar>
Optional<Value> wide_value([[maybe_unused]] uint64_t number) {
  if constexpr (kHasWideIntegers<Value>)
    return Value(Scalar(number));
  else
    return {};
}

} // namespace atb
