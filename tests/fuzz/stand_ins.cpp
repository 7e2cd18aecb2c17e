// What the loaders need of the rest of the shim, which is not linked.
#include "../../targets/shim/backend/core/modes.h"
#include "../../targets/shim/backend/functions/helpers.h"

namespace atb {

void fail(atb_error_kind, const std::string &message) {
  throw std::runtime_error(message);
}

ClaimKeys &ClaimKeys::add_values(const c10::TensorImpl &) {
  return *this;
}

ClaimKeys &ClaimKeys::add_gradient(const at::Tensor &) {
  return *this;
}

struct ForeignCode::Saved {};
ForeignCode::ForeignCode() = default;
ForeignCode::~ForeignCode() = default;

std::string no_member(int64_t number) {
  return std::to_string(number);
}

std::string runtime::dtype_name(at::ScalarType dtype) {
  try {
    return std::string(c10::getDtypeNames(dtype).first);
  } catch (const std::exception &) {
    return "";
  }
}

c10::Device runtime::resolve_device(c10::Device device) {
  return device;
}

} // namespace atb

// OpenMP keeps a little until the process ends.
extern "C" const char *__lsan_default_suppressions() { // NOLINT(bugprone-reserved-identifier)
  return "leak:___kmp_allocate";
}
