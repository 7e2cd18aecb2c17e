// Two things about AOTInductor's loader that libtorch does not promise. The suite `releases` checks
// both on each release.
#pragma once

#include "../../../system/process.h"

#include <c10/util/ScopeExit.h>
#include <torch/csrc/inductor/aoti_package/model_package_loader.h>

#include <mutex>

namespace atb {

using Package = torch::inductor::AOTIModelPackageLoader;

// The loader does not tell where it unpacked a package. An explicit instantiation may name a
// private member.
std::string &unpacked_folder(Package &package);

template <std::string Package::*Member> struct ExposeFolder {
  friend std::string &unpacked_folder(Package &package) { return package.*Member; }
};
template struct ExposeFolder<&Package::temp_dir_>;

// Each model reads this variable on its first run. Changing the environment is unsafe once there
// are threads, so it is put there as the shim loads, and after that only its last character
// changes. A user's own setting stays.
inline char checks_setting[] = "AOTI_RUNTIME_CHECK_INPUTS=1";
inline const bool is_checks_setting_ours =
    !getenv("AOTI_RUNTIME_CHECK_INPUTS") && (system::put_variable(checks_setting), true);

inline void set_own_checks(bool enabled) {
  checks_setting[sizeof checks_setting - 2] = enabled ? '1' : '0';
  if (is_checks_setting_ours)
    system::put_variable(checks_setting, true);
}

inline std::vector<at::Tensor> run_first(Package &model, const std::vector<at::Tensor> &inputs,
                                         bool with_own_checks) {
  static std::mutex &mutex = *new std::mutex;
  std::lock_guard<std::mutex> lock(mutex);
  set_own_checks(with_own_checks);
  auto put_back = c10::make_scope_exit([] { set_own_checks(true); });
  return model.run(inputs);
}

} // namespace atb
