// NCCL's backend comes from a module beside the shim, so that the rest needs nothing of CUDA's.
#include "../../../../system/files.h"
#include "../nccl/module.h"
#include "backends.h"

namespace atb::dist {
namespace {

struct Module {
  decltype(&atb_new_nccl) make = nullptr;
  std::string why_not;
};

Module load_module() {
  std::string cause;
  if (system::Function function =
          system::function_beside_backend("atenbind_nccl", "atb_new_nccl", cause))
    return {reinterpret_cast<decltype(&atb_new_nccl)>(function), ""};
  return {nullptr, c10::str("nccl needs a libtorch for CUDA, and a shim that was built where the "
                            "headers of CUDA and NCCL are (",
                            cause, ")")};
}

const Module &nccl_module() {
  static const Module &loaded = *new Module(load_module());
  return loaded;
}

} // namespace

std::string why_no_nccl() {
  return nccl_module().why_not;
}

Backend new_nccl(const Settings &settings, const Meeting &meeting) {
  c10::intrusive_ptr<c10d::Backend> nccl;
  nccl_module().make(nccl, meeting.backends, settings.rank, settings.world_size, settings.timeout);
  return {nccl.get(), [owner = nccl](c10d::Backend *) mutable {
#if ATB_LIBTORCH_AT_LEAST(2, 7)
            try {
              owner->shutdown();
            } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): its end aborts it
            }
#endif
            owner.reset();
          }};
}

} // namespace atb::dist
