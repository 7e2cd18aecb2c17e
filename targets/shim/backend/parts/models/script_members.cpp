// The parameters, buffers, attributes and submodules of a TorchScript module.
#include "../../core/boxed.h"
#include "../../functions/helpers.h"
#include "script.h"

#include <c10/core/GradMode.h>

#include <unordered_set>

namespace atb::runtime {
namespace {

// A tied weight is listed once, under its first name, so that an optimiser steps it once.
template <class Slots> Dict<std::string, Tensor> once_each(const Slots &slots) {
  Dict<std::string, Tensor> found;
  std::unordered_set<const c10::TensorImpl *> seen;
  for (const auto &slot : slots)
    if (seen.insert(slot.value.unsafeGetTensorImpl()).second)
      found.emplace_back(slot.name, slot.value);
  return found;
}

// In Python's order: each module's parameters, its buffers, and then its submodules.
Dict<std::string, Tensor> state_of(const script::Module &root) {
  Dict<std::string, Tensor> state;
  for (const auto &module : root.named_modules()) {
    std::string prefix = module.name.empty() ? "" : module.name + ".";
    for (const auto &slot : module.value.named_parameters(false))
      state.emplace_back(prefix + slot.name, slot.value);
    for (const auto &slot : module.value.named_buffers(false))
      state.emplace_back(prefix + slot.name, slot.value);
  }
  return state;
}

struct ScriptMember {
  script::Module owner;
  std::string name;

  c10::IValue value() const { return owner.attr(name); }
};

ScriptMember find_member(const ScriptModule &self, const std::string &path, bool is_module) {
  ScriptMember member{*self, path};
  for (size_t dot = 0; (dot = member.name.find('.')) != std::string::npos;) {
    c10::IValue child = member.owner.attr(member.name.substr(0, dot), {});
    if (!child.isModule())
      break;
    member = {child.toObject(), member.name.substr(dot + 1)};
  }
  if (!member.owner.hasattr(member.name))
    fail(ATB_KIND_VALUE,
         c10::str("the module has no ", is_module ? "submodule '" : "attribute '", path, "'"));
  if (member.value().isModule() != is_module)
    fail(ATB_KIND_VALUE, "'" + path +
                             (is_module ? "' is an attribute, not a submodule"
                                        : "' is a submodule, not an attribute"));
  return member;
}

} // namespace

NamedTensors script_module_parameters(const ScriptModule &self) {
  script::claim(self);
  NamedTensors found;
  for (const auto &[name, tensor] : once_each(self->named_parameters())) {
    std::get<0>(found).push_back(name);
    std::get<1>(found).push_back(tensor);
  }
  return found;
}

Dict<std::string, Tensor> script_module_buffers(const ScriptModule &self) {
  script::claim(self);
  return once_each(self->named_buffers());
}

Dict<std::string, Tensor> script_module_state_dict(const ScriptModule &self) {
  script::claim(self);
  Dict<std::string, Tensor> state = state_of(*self);
  for (auto &entry : state)
    entry.second = entry.second.detach();
  return state;
}

std::tuple<Strings, Strings> script_module_load_state_dict(const ScriptModule &self,
                                                           const Dict<std::string, Tensor> &state,
                                                           bool strict) {
  script::Edit edit(self);
  return copy_state(state_of(*self), state, strict);
}

Strings script_module_attribute_names(const ScriptModule &self) {
  Strings names;
  for (const c10::ClassAttribute &attribute : self->type()->getAttributes())
    if (!attribute.getType()->is_module())
      names.push_back(attribute.getName());
  for (size_t i = 0; i < self->type()->numConstants(); i++)
    names.push_back(self->type()->getConstantName(i));
  return names;
}

c10::IValue script_module_attribute(const ScriptModule &self, const std::string &name) {
  script::claim(self);
  return find_member(self, name, false).value();
}

void script_module_set_attribute(const ScriptModule &self, const std::string &name, Any value) {
  script::claim(self);
  ScriptMember member = find_member(self, name, false);
  c10::TypePtr type = member.owner.type()->findAttribute(member.name);
  if (!type)
    fail(ATB_KIND_VALUE, "'" + name + "' is a constant, which the module's code has built in");
  value.call->speak_of(name);
  c10::IValue converted = to_ivalue(value, type);
  // Only the module's own handle follows a move, unless the tensor is a parameter.
  size_t slot = member.owner.type()->getAttributeSlot(member.name);
  if (converted.isTensor() && !converted.toTensor().requires_grad() &&
      !member.owner.type()->is_parameter(slot))
    converted = converted.toTensor().detach();
  script::Edit edit(self);
  find_member(self, name, false).owner.setattr(member.name, std::move(converted));
}

Strings script_module_submodule_names(const ScriptModule &self) {
  script::claim(self);
  Strings names;
  for (const auto &module : self->named_modules())
    if (!module.name.empty())
      names.push_back(module.name);
  return names;
}

ScriptModule script_module_submodule(const ScriptModule &self, const std::string &name) {
  script::claim(self);
  return script::hold(find_member(self, name, true).value().toObject(), {},
                      script::held(self).family);
}

// With a copy, no module can come to hold itself, nor be in two families.
void script_module_set_submodule(const ScriptModule &self, const std::string &name,
                                 const ScriptModule &replacement) {
  ScriptModule copy = script_module_copy(replacement);
  script::Edit edit(self);
  ScriptMember member = find_member(self, name, true);
  c10::TypePtr type = member.owner.type()->getAttribute(member.name);
  if (!copy->type()->isSubtypeOf(*type))
    fail(ATB_KIND_TYPE,
         c10::str("'", name, "' needs a ", type->annotation_str(), " of this loaded file, not ",
                  copy->type()->annotation_str() == type->annotation_str()
                      ? "of another; load_state_dict can copy that one's weights"
                      : "a " + copy->type()->annotation_str()));
  member.owner.setattr(member.name, copy->_ivalue());
}

// libtorch's own Module::to would also cast integers, such as a batch norm's count.
void script_module_move_to(const ScriptModule &self, Optional<c10::Device> device,
                           Optional<at::ScalarType> dtype) {
  if (dtype && !c10::isFloatingType(*dtype) && !c10::isComplexType(*dtype))
    fail(ATB_KIND_VALUE,
         "a module takes a floating-point or complex dtype, not " + dtype_name(*dtype));
  device = device ? resolve_device(*device) : device;
  auto moved = [&](const Tensor &tensor) {
    bool is_cast = dtype && (tensor.is_floating_point() || tensor.is_complex());
    return tensor.to(device.value_or(tensor.device()), is_cast ? *dtype : tensor.scalar_type());
  };
  script::Edit edit(self);
  c10::NoGradGuard no_grad;
  for (const auto &[name, tensor] : state_of(*self)) {
    tensor.set_data(moved(tensor));
    if (tensor.is_leaf() && tensor.grad().defined())
      tensor.mutable_grad() = moved(tensor.grad());
  }
}

} // namespace atb::runtime
