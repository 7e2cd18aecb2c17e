// The values of TorchScript that no host has a type for: instances of script classes and of custom
// classes, and members of enums.
#include "../core/boxed.h"
#include "../core/draws.h"
#include "../core/modes.h"
#include "functions.h"

#include <ATen/core/class_type.h>
#include <ATen/core/function.h>

namespace atb::runtime {

std::string script_object_type_name(const ScriptObject &self) {
  return self.value.type()->annotation_str();
}

Strings script_object_attribute_names(const ScriptObject &self) {
  if (self.value.isEnum())
    return {"name", "value"};
  Strings names;
  // A custom class has one slot, for its C++ object.
  if (self.value.isObject() && !self.value.isCustomClass())
    for (const c10::ClassAttribute &attribute : self.value.toObjectRef().type()->getAttributes())
      names.push_back(attribute.getName());
  return names;
}

c10::IValue script_object_attribute(const ScriptObject &self, const std::string &name) {
  if (self.value.isEnum() && (name == "name" || name == "value"))
    return name == "name" ? self.value.toEnumHolder()->name() : self.value.toEnumHolder()->value();
  if (self.value.isObject()) {
    const c10::ivalue::Object &object = self.value.toObjectRef();
    if (auto slot = object.type()->findAttributeSlot(name))
      return object.getSlot(*slot);
    // A saved class has its properties only as methods.
    if (torch::jit::Function *getter = object.type()->findMethod("__" + name + "_getter")) {
      ForeignCode guard;
      return (*getter)({self.value});
    }
  }
  fail(ATB_KIND_VALUE, script_object_type_name(self) + " has no attribute '" + name + "'");
}

c10::IValue script_object_run(const ScriptObject &self, const std::string &method, List inputs) {
  torch::jit::Function *function =
      self.value.isObject() ? self.value.toObjectRef().type()->findMethod(method) : nullptr;
  if (!function)
    fail(ATB_KIND_VALUE, script_object_type_name(self) + " has no method '" + method + "'");
  std::vector<c10::IValue> stack = bind_arguments(function->getSchema(), 1, inputs, {});
  stack.insert(stack.begin(), self.value);
  ForeignCode guard;
  Drawing drawing;
  return (*function)(std::move(stack));
}

} // namespace atb::runtime
