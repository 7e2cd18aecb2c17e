// TorchScript modules.
#include "../../core/boxed.h"
#include "loading.h"

#include <torch/csrc/jit/api/module.h>
#include <torch/csrc/jit/serialization/import.h>

#include <unordered_set>

namespace atb::runtime {

ScriptModule load_script_module(const std::string &path, Optional<c10::Device> device) {
  return load_model(path, FileKind::TorchScript, "a TorchScript module", [&] {
    return std::make_shared<torch::jit::Module>(torch::jit::load(path, device));
  });
}

c10::IValue script_module_run(const ScriptModule &self, List inputs, const std::string &method) {
  auto found = self->find_method(method);
  if (!found)
    fail(ATB_KIND_VALUE, "the module has no method '" + method + "'");
  auto stack = bind_arguments(found->function().getSchema(), 1, inputs, {});
  ForeignCode guard;
  // Calling the module itself, as Python's model(x) does, also runs its hooks.
  return method == "forward" ? (*self)(std::move(stack)) : (*found)(std::move(stack));
}

// A frozen module has no such flag, and Module::train would fail an assertion.
void script_module_set_training(const ScriptModule &self, bool training) {
  for (torch::jit::Module module : self->modules())
    if (module.type()->hasAttribute("training"))
      module.setattr("training", training);
}

// A tied weight is listed once, under its first name, so that an optimiser steps it once.
NamedTensors script_module_parameters(const ScriptModule &self) {
  NamedTensors found;
  std::unordered_set<const c10::TensorImpl *> seen;
  for (const auto &parameter : self->named_parameters())
    if (seen.insert(parameter.value.unsafeGetTensorImpl()).second) {
      std::get<0>(found).push_back(parameter.name);
      std::get<1>(found).push_back(parameter.value);
    }
  return found;
}

} // namespace atb::runtime
