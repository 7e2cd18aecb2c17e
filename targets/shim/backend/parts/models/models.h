// The functions of the part `models`. Their declarations in libtorch-decls/ say what each does.
#pragma once

#include "../../functions/functions.h"

namespace torch::jit {
struct Module;
}

namespace atb {

using ScriptModule = std::shared_ptr<torch::jit::Module>;
template <> inline constexpr const char *kObjectName<ScriptModule> = "a TorchScript module";

} // namespace atb

namespace atb::runtime {

ScriptModule load_script_module(const std::string &path, Optional<c10::Device> device);
c10::IValue script_module_run(const ScriptModule &self, List inputs, const std::string &method);
void script_module_set_training(const ScriptModule &self, bool training);
NamedTensors script_module_parameters(const ScriptModule &self);

// script_modules.cpp
c10::IValue script_module_run_with_keywords(const ScriptModule &self, List inputs,
                                            const Dict<std::string, Any> &keywords,
                                            const std::string &method);
Dict<std::string, std::string> script_module_methods(const ScriptModule &self);
std::vector<std::tuple<std::string, std::string, bool>>
script_module_method_parameters(const ScriptModule &self, const std::string &method);
bool script_module_is_training(const ScriptModule &self);
ScriptModule script_module_copy(const ScriptModule &self);
ScriptModule script_module_freeze(const ScriptModule &self, StringList preserved,
                                  bool optimize_numerics);

// script_members.cpp
Dict<std::string, Tensor> script_module_buffers(const ScriptModule &self);
Dict<std::string, Tensor> script_module_state_dict(const ScriptModule &self);
std::tuple<Strings, Strings> script_module_load_state_dict(const ScriptModule &self,
                                                           const Dict<std::string, Tensor> &state,
                                                           bool strict);
Strings script_module_attribute_names(const ScriptModule &self);
c10::IValue script_module_attribute(const ScriptModule &self, const std::string &name);
void script_module_set_attribute(const ScriptModule &self, const std::string &name, Any value);
Strings script_module_submodule_names(const ScriptModule &self);
ScriptModule script_module_submodule(const ScriptModule &self, const std::string &name);
void script_module_set_submodule(const ScriptModule &self, const std::string &name,
                                 const ScriptModule &replacement);
void script_module_move_to(const ScriptModule &self, Optional<c10::Device> device,
                           Optional<at::ScalarType> dtype);

// script_files.cpp
ScriptModule load_script_module_from_bytes(Bytes data, Optional<c10::Device> device);
Dict<std::string, c10::IValue> script_module_extra_files(const ScriptModule &self);
void script_module_save(const ScriptModule &self, const std::string &path,
                        const Optional<Dict<std::string, c10::IValue>> &extra_files);

} // namespace atb::runtime
