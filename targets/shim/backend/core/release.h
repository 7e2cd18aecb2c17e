// The release of the libtorch that was loaded. TORCH_VERSION is that of the headers.
#pragma once

#include "../versions.h"

#if ATB_LIBTORCH_AT_LEAST(2, 9)
#include <caffe2/core/common.h>
#else
#include <c10/macros/Export.h>

#include <map>
#include <string>

namespace caffe2 { // some builds of these releases lack its header
TORCH_API const std::map<std::string, std::string> &GetBuildOptions();
}
#endif

namespace atb::runtime {

// at::show_config has it too, but starts CUDA, which a child of fork() could then not use.
inline std::string libtorch_version() {
  const auto &options = caffe2::GetBuildOptions();
  auto found = options.find("TORCH_VERSION");
  if (found == options.end() || found->second.empty())
    return TORCH_VERSION;
  std::string version = found->second.substr(0, found->second.find_first_not_of("0123456789."));
  return version.substr(0, version.find_last_not_of('.') + 1);
}

} // namespace atb::runtime
