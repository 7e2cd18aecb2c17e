// For a libtorch that was built without torch.distributed, as some for macOS are.
#include "transport.h"

namespace atb::dist {

bool has_gloo() {
  return false;
}

std::string why_no_nccl() {
  return "this libtorch was built without process groups";
}

std::shared_ptr<Transport> connect(const Settings &) {
  fail(ATB_KIND_MISSING_BACKEND, "this libtorch was built without process groups");
}

} // namespace atb::dist
