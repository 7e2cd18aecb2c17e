// What differs between releases of libtorch, where more than one file needs it.
#pragma once

#include <torch/version.h>

#define ATB_LIBTORCH_AT_LEAST(major, minor)                                                        \
  (TORCH_VERSION_MAJOR * 100 + TORCH_VERSION_MINOR >= (major)*100 + (minor))

// A few of libtorch's headers include every operator's, which takes seconds. For the releases whose
// signatures are known, the shim declares the functions that it needs from those.
#define ATB_KNOWS_SIGNATURES (ATB_LIBTORCH_AT_LEAST(2, 10) && !ATB_LIBTORCH_AT_LEAST(2, 15))

#if ATB_LIBTORCH_AT_LEAST(2, 4)
#include <optional>
#else
#include <c10/util/Optional.h>
#endif

#if ATB_LIBTORCH_AT_LEAST(2, 14)
#include <string_view>
#else
#include <c10/util/string_view.h>
#endif

namespace atb {

#if ATB_LIBTORCH_AT_LEAST(2, 14)
using StringView = std::string_view;
#else
using StringView = c10::string_view;
#endif

#if ATB_LIBTORCH_AT_LEAST(2, 4)
template <class T> using Optional = std::optional<T>;
#else
template <class T> using Optional = c10::optional<T>;
#endif

} // namespace atb
