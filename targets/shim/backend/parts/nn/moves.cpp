// Moving a module's tensors to a device or a dtype, and copying them.
#include "../../functions/helpers.h"
#include "tree.h"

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

  bool changes(const Tensor &tensor) const {
    return (device && *device != tensor.device()) ||
           (dtype && *dtype != tensor.scalar_type() &&
            (tensor.is_floating_point() || tensor.is_complex()));
  }

  // The same tensor with this data, wherever libtorch allows that. It does not for meta.
  Tensor applied_in_place(const Tensor &tensor, Tensor data) const {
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

class Mover {
public:
  Mover(const Move &move, const Named<Module> &modules)
      : move_(move), shared_(find_shared_buffers(modules)) {}

  void move_members(Layer &layer) {
    for (Member &member : layer.parameters)
      mark_as_parameter(member.tensor = moved(member.tensor));
    for (Member &member : layer.buffers) {
      c10::AutoGradMode keeps_its_graph(member.tensor.requires_grad());
      member.tensor =
          member.tensor.requires_grad() ? move_.applied_to(member.tensor) : moved(member.tensor);
    }
    pack_recurrent_weights(layer);
    note_edit(layer);
  }

private:
  Tensor moved(const Tensor &tensor) {
    if (auto done = moved_.find(tensor.unsafeGetTensorImpl()); done != moved_.end())
      return done->second.second;
    if (!move_.changes(tensor))
      return tensor;
    auto first = shared_.find(tensor.unsafeGetTensorImpl());
    Tensor data = first == shared_.end() || first->second.requires_grad()
                      ? move_.applied_to(tensor)
                      : moved(first->second).detach();
    Tensor outcome = move_.applied_in_place(tensor, data);
    moved_[tensor.unsafeGetTensorImpl()] = {tensor, outcome};
    return outcome;
  }

  const Move &move_;
  SharedBuffers shared_;
  Outcomes moved_;
};

bool changes_anything(const Module &self, const Move &move) {
  for (const auto &each : module_named_modules(self))
    for (const auto *members : {&std::get<1>(each)->parameters, &std::get<1>(each)->buffers})
      for (const Member &member : *members)
        if (move.changes(member.tensor))
          return true;
  return false;
}

void move_module(const Module &self, const Move &move) {
  if (!changes_anything(self, move))
    return;
  c10::AutoGradMode no_grad(false);
  WholeModule whole(self);
  Mover mover(move, whole.modules());
  for (const auto &each : whole.modules())
    mover.move_members(*std::get<Module>(each));
}

struct Copier {
  SharedBuffers shared;
  Outcomes tensors = {};
  std::unordered_map<const void *, Module> modules = {};
  std::vector<std::pair<Module, Module>> pairs = {}; // of an original and its copy

  Tensor copy_of(const Tensor &tensor) {
    if (auto first = shared.find(tensor.unsafeGetTensorImpl()); first != shared.end())
      return copy_of(first->second).detach();
    auto &outcome = tensors[tensor.unsafeGetTensorImpl()];
    if (!outcome.second.defined())
      outcome = {tensor, tensor.detach().clone().set_requires_grad(tensor.requires_grad())};
    return outcome.second;
  }

  Module copy_of(const Module &original) {
    const Layer &layer = *original;
    Module &copy = modules[&layer];
    if (copy)
      return copy;
    copy = std::make_shared<Layer>(layer.kind, layer.name);
    static_cast<Settings &>(*copy) = layer;
    copy->summary = layer.summary;
    copy->dims = layer.dims;
    copy->training = layer.training.load();
    copy->host_code = layer.host_code;
    copy->places = layer.places;
    copy->parameters = layer.parameters;
    copy->buffers = layer.buffers;
    for (Member &member : copy->parameters)
      mark_as_parameter(member.tensor = copy_of(member.tensor));
    for (Member &member : copy->buffers)
      member.tensor = copy_of(member.tensor);
    for (const Child &child : layer.children)
      link_child(*copy, copy->children.size(), {child.name, copy_of(child.module)});
    pack_recurrent_weights(*copy);
    pairs.emplace_back(original, copy);
    return copy;
  }

  // The host's forward has handles of the original, and each must stand for the copy's.
  void redirect_host_code() const {
    auto to_copy = std::make_shared<StandIns>();
    for (const auto &[original, copy] : pairs) {
      to_copy->add(original, [weak = std::weak_ptr<Layer>(copy)]() -> std::unique_ptr<Object> {
        Module alive = weak.lock();
        return alive ? std::make_unique<ObjectOf<Module>>(alive) : nullptr;
      });
      for (auto list : {&Layer::parameters, &Layer::buffers})
        for (size_t i = 0; i < ((*copy).*list).size(); i++)
          to_copy->add(((*original).*list)[i].tensor, ((*copy).*list)[i].tensor);
    }
    for (const auto &[original, copy] : pairs)
      if (copy->host_code && copy->host_code->forward) {
        auto code = std::make_shared<HostCode>(*copy->host_code);
        code->stand_ins = code->stand_ins ? code->stand_ins->followed_by(*to_copy) : to_copy;
        copy->host_code = code;
      }
  }
};

} // namespace

void module_to_device(const Module &self, c10::Device device) {
  move_module(self, {runtime::resolve_device(device), {}});
}

void module_to_dtype(const Module &self, at::ScalarType dtype) {
  if (!at::isFloatingType(dtype) && !at::isComplexType(dtype))
    fail(ATB_KIND_TYPE, format_text({"a module takes a floating-point or complex dtype, not ",
                                     runtime::dtype_name(dtype)}));
  move_module(self, {{}, dtype});
}

Module module_deep_copy(const Module &self) {
  Copier copier{find_shared_buffers(module_named_modules(self))};
  Module copy = copier.copy_of(self);
  copier.redirect_host_code();
  return copy;
}

} // namespace atb::nn
