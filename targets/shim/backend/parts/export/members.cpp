// What a program tells about itself, and reading, replacing, moving and saving its tensors.
#include "../../functions/files.h"
#include "../../functions/helpers.h"
#include "../../functions/model_tensors.h"
#include "export.h"
#include "model.h"

#include <ATen/ops/_has_compatible_shallow_copy_type.h>
#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>

#include <unordered_set>

namespace atb::runtime {
namespace {

using program::Member;
using program::Model;
using program::model_of;
using program::Port;

Ports describe_ports(const program::Program &whole, const std::vector<Port> &ports) {
  Ports described;
  for (const Port &port : ports) {
    if (port.kind == Port::kFixed && !port.fixed.isScalar())
      continue;
    std::vector<int64_t> shape;
    for (size_t i = 0; port.kind == Port::kTensor && i < port.sizes.size(); i++)
      shape.push_back(
          port.sizes[i] && port.sizes[i]->is_constant() ? port.sizes[i]->constant.toLong() : -1);
    described.emplace_back(port.name, port.dtype, shape, type_text(whole, port));
  }
  return described;
}

Dict<std::string, Tensor> state_of(const Model &model) {
  Dict<std::string, Tensor> state;
  for (const Member &member : model.members)
    if (member.role != Member::kConstant)
      state.emplace_back(member.name, member.value.toTensor());
  return state;
}

// Holds a model alone, with its tensors. A move may replace those while this waits.
class ModelEdit {
public:
  explicit ModelEdit(const Model &model) {
    for (c10::Device listed = model.claimed().device; !claim_ || listed != model.device;) {
      claim_.reset();
      listed = model.claimed().device;
      ModelKeys all;
      for (const Member &member : model.members)
        if (member.value.isTensor())
          all.add(member.value.toTensor());
      claim_.emplace(std::move(all.keys.add(&model)), all.may_be_in_any_graph);
    }
  }

private:
  Optional<WriteClaim> claim_;
};

} // namespace

Ports exported_model_inputs(const ExportedModel &self) {
  return describe_ports(model_of(self).program, model_of(self).program.inputs);
}

Ports exported_model_outputs(const ExportedModel &self) {
  return describe_ports(model_of(self).program, model_of(self).program.outputs);
}

std::string exported_model_to_text(const ExportedModel &self) {
  const auto *model = dynamic_cast<const Model *>(self.get());
  return model ? graph_text(model->program.graph) : "a model that AOTInductor compiled";
}

std::vector<std::tuple<std::string, Tensor>>
exported_model_named_parameters(const ExportedModel &self) {
  std::vector<std::tuple<std::string, Tensor>> found;
  std::unordered_set<const c10::TensorImpl *> seen;
  for (const Member &member : model_of(self).claimed().members)
    if (member.role == Member::kParameter && seen.insert(member.value.unsafeToTensorImpl()).second)
      found.emplace_back(member.name, member.value.toTensor());
  return found;
}

std::vector<Tensor> exported_model_parameters(const ExportedModel &self) {
  std::vector<Tensor> tensors;
  for (const auto &[name, tensor] : exported_model_named_parameters(self))
    tensors.push_back(tensor);
  return tensors;
}

Dict<std::string, Tensor> exported_model_state_dict(const ExportedModel &self) {
  model_of(self).refuse_if_frozen("give its weights");
  Dict<std::string, Tensor> state = state_of(model_of(self).claimed());
  for (auto &entry : state)
    entry.second = entry.second.detach();
  return state;
}

std::tuple<Strings, Strings> exported_model_load_state_dict(const ExportedModel &self,
                                                            const Dict<std::string, Tensor> &state,
                                                            bool strict) {
  model_of(self).refuse_if_frozen("take other weights");
  ModelEdit edit(model_of(self));
  return copy_state(state_of(model_of(self)), state, strict);
}

// All are copied before any is replaced, so a device that is too small changes nothing.
void exported_model_to_device(const ExportedModel &self, c10::Device device) {
  Model &model = model_of(self);
  model.refuse_if_frozen("be moved");
  device = resolve_device(device);
  ModelEdit edit(model);
  c10::InferenceMode for_any_later_use(false);
  c10::NoGradGuard no_grad;
  struct Move {
    Tensor tensor, data, gradient;
  };
  std::unordered_map<const c10::TensorImpl *, Move> moves;
  for (const Member &member : model.members)
    if (member.follows_device && member.value.isTensor() &&
        !moves.count(member.value.unsafeToTensorImpl())) {
      const Tensor &tensor = member.value.toTensor();
      if (tensor.device() != device)
        moves[tensor.unsafeGetTensorImpl()] = {tensor, tensor.to(device),
                                               tensor.grad().defined() ? tensor.grad().to(device)
                                                                       : Tensor()};
    }
  for (auto &[address, move] : moves) {
    if (at::_has_compatible_shallow_copy_type(move.tensor, move.data))
      move.tensor.set_data(std::exchange(move.data, move.tensor));
    else
      move.data.set_requires_grad(move.tensor.requires_grad());
    if (move.gradient.defined())
      move.data.mutable_grad() = move.gradient;
  }
  for (Member &member : model.members)
    if (auto move =
            member.value.isTensor() ? moves.find(member.value.unsafeToTensorImpl()) : moves.end();
        move != moves.end())
      member.value = move->second.data;
  model.device = device;
}

void exported_model_save(const ExportedModel &self, const std::string &path) {
  const Model &model = model_of(self).claimed();
  model.refuse_if_frozen("be saved");
  refuse_misleading_name(path, FileKind::ExportedProgram);
  write_package(path, model.documents, model.members);
}

} // namespace atb::runtime
