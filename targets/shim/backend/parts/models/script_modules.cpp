// Running TorchScript modules, and making new ones from them.
#include "../../core/boxed.h"
#include "../../core/draws.h"
#include "../../core/modes.h"
#include "script.h"

#include <atenbind/values.h>

#include <c10/core/GradMode.h>
#include <torch/csrc/jit/python/update_graph_executor_opt.h>

namespace atb::runtime {
namespace {

[[maybe_unused]] const ForeignCode::Switch kRestored = ForeignCode::script_switch = {
    torch::jit::getGraphExecutorOptimize, torch::jit::setGraphExecutorOptimize};

torch::jit::Method method_of(const ScriptModule &self, const std::string &name) {
  auto found = self->find_method(name);
  if (!found)
    fail(ATB_KIND_VALUE, "the module has no method '" + name + "'");
  return *found;
}

c10::IValue run_method(const ScriptModule &self, const std::string &name, const List &inputs,
                       StringList keywords) {
  torch::jit::Method method = method_of(self, name);
  auto stack = bind_arguments(method.function().getSchema(), 1, inputs, keywords);
  script::claim(self);
  ForeignCode guard;
  Drawing drawing;
  // Calling the module itself, as Python's model(x) does, also runs its hooks.
  return name == "forward" ? (*self)(std::move(stack)) : method(std::move(stack));
}

} // namespace

c10::IValue script_module_run(const ScriptModule &self, List inputs, const std::string &method) {
  return run_method(self, method, inputs, {});
}

c10::IValue script_module_run_with_keywords(const ScriptModule &self, List inputs,
                                            const Dict<std::string, Any> &keywords,
                                            const std::string &method) {
  if (keywords.empty())
    return run_method(self, method, inputs, {});
  std::vector<atb_value> values;
  Strings names;
  for (size_t i = 0; i < inputs.size(); i++)
    values.push_back(inputs[i].value);
  for (const auto &[name, any] : keywords) {
    names.push_back(name);
    values.push_back(any.value);
  }
  List all(*keywords[0].second.call,
           atb_data_value(ATB_LIST, values.data(), static_cast<int64_t>(values.size())));
  return run_method(self, method, all, names);
}

Dict<std::string, std::string> script_module_methods(const ScriptModule &self) {
  Dict<std::string, std::string> found;
  for (const torch::jit::Method &method : self->get_methods())
    found.emplace_back(method.name(), c10::str(method.function().getSchema()));
  return found;
}

std::vector<std::tuple<std::string, std::string, bool>>
script_module_method_parameters(const ScriptModule &self, const std::string &method) {
  const auto &parameters = method_of(self, method).function().getSchema().arguments();
  std::vector<std::tuple<std::string, std::string, bool>> found;
  for (size_t i = 1; i < parameters.size(); i++)
    found.emplace_back(parameters[i].name(), parameters[i].type()->annotation_str(),
                       parameters[i].default_value().has_value());
  return found;
}

// A frozen module has no such flag, and Module::train would fail an assertion.
void script_module_set_training(const ScriptModule &self, bool training) {
  WriteClaim alone(ClaimKeys().add(script::held(self).family.get()));
  for (torch::jit::Module module : self->modules())
    if (module.type()->hasAttribute("training"))
      module.setattr("training", training);
}

bool script_module_is_training(const ScriptModule &self) {
  script::claim(self);
  return self->attr("training", false).toBool();
}

// libtorch clones each tensor, which with gradients on would tie the copy to the original's graph.
ScriptModule script_module_copy(const ScriptModule &self) {
  script::claim(self);
  c10::NoGradGuard no_grad;
  script::Module copy = self->deepcopy();
  auto originals = self->parameters();
  auto original = originals.begin();
  for (const Tensor &parameter : copy.parameters()) {
    parameter.set_requires_grad((*original).requires_grad());
    ++original;
  }
  return script::hold(copy, script::held(self).extra_files);
}

// Its constants would otherwise be the original's own tensors, which may yet change.
ScriptModule script_module_freeze(const ScriptModule &self, StringList preserved,
                                  bool optimize_numerics) {
  if (script_module_is_training(self))
    fail(ATB_KIND_VALUE, "only a module in evaluation mode can be frozen; turn training off first");
  ScriptModule copy = script_module_copy(self);
  ForeignCode guard;
  return script::hold(torch::jit::freeze(*copy, preserved.vec(), optimize_numerics),
                      script::held(self).extra_files);
}

} // namespace atb::runtime
