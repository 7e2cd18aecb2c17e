// Moving a module's tensors to a device or a dtype, and copying them.
#include "../../functions/helpers.h"
#include "layer.h"

#include <ATen/ops/_has_compatible_shallow_copy_type.h>
#include <c10/core/GradMode.h>

#include <unordered_map>

namespace atb::nn {
namespace {

// What each tensor became, so that ties hold. The old one is kept, so that its address is not
// reused.
using Outcomes = std::unordered_map<const void *, std::pair<Tensor, Tensor>>;

struct Move {
  Optional<c10::Device> device;
  Optional<at::ScalarType> dtype;

  Tensor applied_to(const Tensor &tensor) const {
    bool converts = dtype && (tensor.is_floating_point() || tensor.is_complex());
    return tensor.to(device.value_or(tensor.device()), converts ? *dtype : tensor.scalar_type());
  }

  // The same tensor with new data, wherever libtorch allows that. It does not for meta.
  Tensor applied_in_place(const Tensor &tensor) const {
    Tensor data = applied_to(tensor);
    if (data.is_same(tensor))
      return tensor;
    Tensor gradient = tensor.is_leaf() ? tensor.grad() : Tensor();
    if (gradient.defined())
      gradient = applied_to(gradient);
    if (at::_has_compatible_shallow_copy_type(tensor, data)) {
      tensor.set_data(data);
      data = tensor;
    } else {
      data.set_requires_grad(tensor.requires_grad());
    }
    if (gradient.defined())
      data.mutable_grad() = gradient;
    return data;
  }
};

void move_module(const Module &self, const Move &move) {
  c10::AutoGradMode no_grad(false);
  std::lock_guard<std::mutex> structure(structure_mutex());
  // All are held at once, since a tied tensor may be in use by any. Parents come first, as in a
  // run.
  Named<Module> modules = module_named_modules(self);
  std::vector<Writing> held;
  for (int depth = self->depth; held.size() < modules.size(); depth++)
    for (const auto &each : modules)
      if (std::get<Module>(each)->depth == depth)
        held.emplace_back(std::get<Module>(each)->mutex);

  Outcomes moved;
  for (const auto &each : modules) {
    Layer &layer = *std::get<Module>(each);
    for (auto *members : {&layer.parameters, &layer.buffers})
      for (Member &member : *members) {
        auto &outcome = moved[member.tensor.unsafeGetTensorImpl()];
        if (!outcome.second.defined())
          outcome = {member.tensor, move.applied_in_place(member.tensor)};
        member.tensor = outcome.second;
      }
    pack_recurrent_weights(layer);
  }
}

struct Copier {
  Outcomes tensors;
  std::unordered_map<const void *, Module> modules;

  std::vector<Member> copy_of(std::vector<Member> members) {
    for (Member &member : members) {
      auto &outcome = tensors[member.tensor.unsafeGetTensorImpl()];
      if (!outcome.second.defined())
        outcome = {member.tensor,
                   member.tensor.detach().clone().set_requires_grad(member.tensor.requires_grad())};
      member.tensor = outcome.second;
    }
    return members;
  }

  Module copy_of(Self layer) {
    Module &copy = modules[&layer];
    if (copy)
      return copy;
    Reading held(layer.mutex);
    copy = std::make_shared<Layer>(layer.kind, layer.name);
    static_cast<Settings &>(*copy) = layer;
    copy->summary = layer.summary;
    copy->dims = layer.dims;
    copy->depth = layer.depth;
    copy->training = layer.training.load();
    copy->parameters = copy_of(layer.parameters);
    copy->buffers = copy_of(layer.buffers);
    for (const Child &child : layer.children)
      copy->children.push_back({child.name, copy_of(*child.module)});
    pack_recurrent_weights(*copy);
    return copy;
  }
};

} // namespace

void module_to_device(const Module &self, c10::Device device) {
  move_module(self, {runtime::resolve_device(device), {}});
}

void module_to_dtype(const Module &self, at::ScalarType dtype) {
  if (!at::isFloatingType(dtype) && !at::isComplexType(dtype))
    fail(ATB_KIND_TYPE, say({"a module takes a floating-point or complex dtype, not ",
                             runtime::dtype_name(dtype)}));
  move_module(self, {{}, dtype});
}

Module module_deep_copy(const Module &self) {
  std::lock_guard<std::mutex> structure(structure_mutex());
  return Copier().copy_of(*self);
}

} // namespace atb::nn
