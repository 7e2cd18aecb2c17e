// The release of the libtorch that was loaded. TORCH_VERSION is that of the headers.
#pragma once

#include <ATen/Version.h>
#include <torch/version.h>

namespace atb::runtime {

inline std::string libtorch_version() {
  const std::string config = at::show_config(), key = "TORCH_VERSION=";
  size_t start = config.find(key);
  if (start == std::string::npos)
    return TORCH_VERSION;
  start += key.size();
  std::string version =
      config.substr(start, config.find_first_not_of("0123456789.", start) - start);
  return version.substr(0, version.find_last_not_of('.') + 1);
}

} // namespace atb::runtime
