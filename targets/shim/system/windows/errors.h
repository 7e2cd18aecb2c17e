// Windows' errors as errno's.
#pragma once

#include "../loading.h"

#include <cerrno>
#include <system_error>

namespace atb::system {

// Returns false, for the caller to return.
inline bool fail_as_windows_says() {
  auto condition = std::system_category().default_error_condition(static_cast<int>(GetLastError()));
  errno = condition.category() == std::generic_category() ? condition.value() : EIO;
  return false;
}

} // namespace atb::system
