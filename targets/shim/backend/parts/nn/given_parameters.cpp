// Runs a module on other tensors than its own. The module is not changed, so no other task sees
// them.
#include "layer.h"

namespace atb::nn {
namespace {

Named<Tensor> tensors_named(const Module &self, const Keys &names) {
  std::unordered_map<std::string, Tensor> all;
  for (const auto &[prefix, module] : module_named_modules(self))
    for (const auto *members : {&module->parameters, &module->buffers})
      for (const Member &member : *members)
        all.emplace(format_text({prefix, prefix.empty() ? "" : ".", member.name}), member.tensor);
  Named<Tensor> found;
  for (const std::string &name : names) {
    if (!all.count(name))
      self->refuse({"it has no parameter or buffer '", name, "'"});
    found.emplace_back(name, all[name]);
  }
  return found;
}

Context with_given(const Module &self, at::TensorList given, const Optional<Keys> &names) {
  Named<Tensor> own = names ? tensors_named(self, *names) : module_named_parameters(self, true);
  if (own.size() != given.size())
    self->refuse(
        {given.size(), " tensors were given for ", own.size(), names ? " names" : " parameters"});
  Context context = current_context();
  auto stand_ins = std::make_shared<StandIns>();
  for (size_t i = 0; i < own.size(); i++) {
    const auto &[name, tensor] = own[i];
    if (!given[i].defined())
      self->refuse({"the tensor for '", name, "' is absent"});
    stand_ins->add(or_stand_in(tensor), given[i]);
  }
  // A handle that has a stand-in already must lead to the new tensor too.
  context.stand_ins = StandIns::after(context.stand_ins, stand_ins);
  return context;
}

} // namespace

void module_with_parameters(const Module &self, at::TensorList parameters,
                            const runtime::Block &block, const Optional<Keys> &names) {
  InContext given(with_given(self, parameters, names));
  block.in_callers_scope();
}

Tensor module_functional_call(const Module &self, at::TensorList parameters, const Tensor &input,
                              const Optional<Keys> &names) {
  InContext given(with_given(self, parameters, names));
  return module_forward(self, input);
}

} // namespace atb::nn
