#include "layer.h"

#include <ATen/ops/empty.h>

namespace atb::nn {

std::mutex &structure_mutex() {
  static auto &mutex = *new std::mutex; // other threads may outlive static destructors
  return mutex;
}

[[gnu::noinline]] const Tensor &Layer::tensor(std::string_view member) const {
  static const Tensor &none = *new Tensor;
  for (const auto *members : {&parameters, &buffers})
    for (const Member &each : *members)
      if (each.name == member)
        return each.tensor;
  return none;
}

[[gnu::noinline]] MaybeTensor Layer::maybe(std::string_view member) const {
  const Tensor &found = tensor(member);
  return found.defined() ? found : MaybeTensor();
}

[[gnu::noinline]] const Child *Layer::find_child(std::string_view member) const {
  for (const Child &each : children)
    if (each.name == member)
      return &each;
  return nullptr;
}

[[gnu::noinline]] const Module &Layer::child(std::string_view member) const {
  const Child *found = find_child(member);
  if (!found)
    refuse({"it has no child '", member, "'"});
  return found->module;
}

void Layer::require_free(const std::string &member) const {
  if (member.empty() || member.find('.') != std::string::npos)
    reject({"'", member, "' cannot be a name, which is not empty and has no dot"});
  if (tensor(member).defined() || find_child(member))
    refuse(
        {"it has a '", member, "' already; set_child, set_parameter and set_buffer replace one"});
}

[[gnu::noinline]] Tensor Layer::new_parameter(std::string_view member, at::IntArrayRef shape,
                                              const Given &given) {
  Tensor made = as_parameter(at::empty(shape, given.options), true);
  keep_parameter(member, made);
  return made;
}

[[gnu::noinline]] void Layer::keep_parameter(std::string_view member, const Tensor &parameter) {
  parameters.push_back({std::string(member), parameter});
}

[[gnu::noinline]] void Layer::keep_buffer(std::string_view member, const Tensor &buffer) {
  if (buffer.defined())
    buffers.push_back({std::string(member), buffer});
}

[[gnu::noinline]] void Layer::refuse(Words problem) const {
  reject({name, ": ", say(problem)});
}

[[gnu::noinline]] void Layer::require_dims(const Tensor &input, int64_t least, int64_t most,
                                           const char *what) const {
  if (input.dim() >= least && input.dim() <= most)
    return;
  std::string others = most == least ? "" : most == least + 1 ? say({" or ", most}) : " or more";
  refuse({what, " needs ", least, others, " dimensions, but has the shape ", input.sizes()});
}

[[gnu::noinline]] void Layer::require_shape(const Tensor &given, at::IntArrayRef shape,
                                            const char *what) const {
  if (given.sizes() != shape)
    refuse({what, " needs the shape ", shape, ", not ", given.sizes()});
}

[[gnu::noinline]] Reading start(Self layer, std::string_view method) {
  const Class &kind = layer.kind;
  if (method == "forward" ? kind.forward != nullptr : method == kind.method)
    return Reading(layer.mutex);
  if (!kind.forward && !*kind.method)
    fail(ATB_KIND_TYPE, say({layer.name, " has no ", method,
                             ": it only holds its members, which the program's own code runs"}));
  fail(ATB_KIND_TYPE,
       say({layer.name, " is run with ", kind.forward ? "forward" : "",
            kind.forward && *kind.method ? " or " : "", kind.method, ", not ", method}));
}

[[gnu::noinline]] Tensor module_forward(const Module &self, const Tensor &input) {
  Reading held = start(*self, "forward");
  Tensor own = input;
  return self->kind.forward(*self, own);
}

[[gnu::noinline]] Tensor combine(const Module &module, std::string_view method,
                                 at::TensorList inputs) {
  Reading held = start(*module, method);
  return module->kind.combine(*module, inputs);
}

} // namespace atb::nn
