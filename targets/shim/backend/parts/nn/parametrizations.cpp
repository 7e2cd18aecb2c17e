// Weights that are computed from other parameters. As in Python, those are in the child
// parametrizations.NAME, whose own child 0 says how.
#include "tree.h"

#include <ATen/ops/_weight_norm.h>
#include <ATen/ops/norm_except_dim.h>
#include <c10/core/GradMode.h>

namespace atb::nn {
namespace {

constexpr char kHolderName[] = "parametrizations";

Tensor scale_direction(const Layer &self, at::TensorList originals) {
  return at::_weight_norm(originals[1], originals[0], self.integer("dim"));
}

Tensor as_matrix(const Layer &self, const Tensor &weight) {
  return weight.movedim(self.integer("dim"), 0).flatten(1);
}

void iterate_power_method(const Layer &self, const Tensor &matrix, int64_t times) {
  c10::AutoGradMode no_grad(false);
  const Tensor &u = self.tensor("_u"), &v = self.tensor("_v");
  for (int64_t i = 0; i < times; i++) {
    u.copy_(normalized(matrix.mv(v), 2, 0, self.real("eps")));
    v.copy_(normalized(matrix.mH().mv(u), 2, 0, self.real("eps")));
  }
}

Tensor divide_by_spectral_norm(const Layer &self, at::TensorList originals) {
  const Tensor &weight = originals[0];
  if (weight.dim() == 1)
    return normalized(weight, 2, 0, self.real("eps"));
  Tensor matrix = as_matrix(self, weight);
  if (self.training)
    iterate_power_method(self, matrix, self.integer("n_power_iterations"));
  // The next run changes the vectors, and backward needs these.
  Tensor u = self.tensor("_u").clone(), v = self.tensor("_v").clone();
  return weight.div(u.vdot(matrix.mv(v)));
}

constexpr Class kOriginals{"ParametrizationList"};
constexpr Class kWeightNorm{"_WeightNorm", "", nullptr, nullptr, "", scale_direction};
constexpr Class kSpectralNorm{"_SpectralNorm", "", nullptr, nullptr, "", divide_by_spectral_norm};

Module originals_of(const Layer &layer, std::string_view member) {
  const Child *holder = layer.find_child(kHolderName);
  const Child *found = holder ? holder->module->claimed().find_child(member) : nullptr;
  return found && &found->module->kind == &kOriginals ? found->module : nullptr;
}

Tensor plain_weight(const Module &layer, const std::string &name) {
  if (name.find('.') != std::string::npos)
    layer->refuse({"'", name, "' is a parameter of a child, so pass that child"});
  if (originals_of(layer->claimed(), name))
    layer->refuse({"'", name, "' is parametrized already"});
  return module_parameter(layer, name);
}

Module parametrize(const Module &layer, const std::string &name, const Module &rule,
                   const std::vector<Member> &tensors) {
  Module originals = make_layer(kOriginals, kOriginals.name, 0, {}, {});
  for (const Member &each : tensors)
    originals->keep_parameter(each.name, each.tensor);
  adopt(*originals, "", rule);
  WholeModule whole(layer);
  if (!layer->places.count(name))
    layer->refuse({"'", name, "' is parametrized already"});
  if (!layer->find_child(kHolderName))
    adopt(*layer, kHolderName, make_layer("ModuleDict", {}));
  adopt(*layer->child(kHolderName), name, originals);
  take_member(*layer, layer->parameters, name);
  note_edit(*layer);
  note_edit(*layer->child(kHolderName));
  return layer;
}

} // namespace

Tensor compute_parametrized(const Layer &layer, std::string_view member) {
  Module originals = originals_of(layer, member);
  if (!originals)
    return {};
  std::vector<Tensor> tensors;
  for (const Member &each : originals->claimed().parameters)
    tensors.push_back(or_stand_in(each.tensor));
  const Layer &rule = originals->child("0")->claimed();
  if (&rule.kind != &kWeightNorm && &rule.kind != &kSpectralNorm)
    layer.refuse({"the parametrization of '", member, "' has been replaced with ", rule.name});
  if (rule.training && !rule.buffers.empty())
    this_thread().call_flags |= kChangedState;
  return rule.kind.combine(rule, tensors);
}

Module weight_norm(const Module &layer, const std::string &name, Optional<int64_t> dim) {
  Tensor weight = plain_weight(layer, name), direction = weight.detach();
  Module rule = make_layer(kWeightNorm, kWeightNorm.name, 0,
                           Settings().set_integer("dim", dim.value_or(-1)), {});
  rule->training = layer->training.load();
  if (dim && *dim != -1)
    c10::maybe_wrap_dim(*dim, weight.dim());
  Tensor length = at::norm_except_dim(direction, 2, rule->integer("dim"));
  return parametrize(layer, name, rule,
                     {{"original0", as_parameter(length, weight.requires_grad())},
                      {"original1", as_parameter(direction, weight.requires_grad())}});
}

Module spectral_norm(const Module &layer, const std::string &name, int64_t n_power_iterations,
                     double eps, Optional<int64_t> dim) {
  Tensor weight = plain_weight(layer, name);
  bool is_transposed = std::string_view(layer->kind.name) == "ConvTranspose#d";
  Settings settings;
  settings.set_integer("dim",
                       c10::maybe_wrap_dim(dim.value_or(is_transposed), weight.dim(), false));
  settings.set_real("eps", eps).set_integer("n_power_iterations", n_power_iterations);
  settings.positive("n_power_iterations");
  Module rule = make_layer(kSpectralNorm, kSpectralNorm.name, 0, settings, {});
  rule->training = layer->training.load();
  if (weight.dim() > 1) {
    Tensor matrix = as_matrix(*rule, weight.detach());
    Drawing drawing;
    rule->keep_buffer("_u", normalized(matrix.new_empty({matrix.size(0)}).normal_(), 2, 0, eps));
    rule->keep_buffer("_v", normalized(matrix.new_empty({matrix.size(1)}).normal_(), 2, 0, eps));
    // Python also computes the weight as it registers this, which in training iterates.
    iterate_power_method(*rule, matrix, 15 + (rule->training ? n_power_iterations : 0));
  }
  return parametrize(layer, name, rule, {{"original", weight}});
}

void remove_parametrizations(const Module &layer, const std::string &name) {
  WholeModule whole(layer);
  Module originals = originals_of(*layer, name);
  if (!originals)
    layer->refuse({"'", name, "' is not parametrized"});
  c10::AutoGradMode no_grad(false);
  Tensor value = compute_parametrized(*layer, name), first = originals->parameters[0].tensor;
  // A lone original stays the parameter, so that an optimiser which has it goes on.
  layer->keep_parameter(name, originals->parameters.size() == 1
                                  ? first.copy_(value)
                                  : as_parameter(value, first.requires_grad()));
  Module holder = layer->child(kHolderName);
  unlink_child(*holder, name);
  if (holder->children.empty())
    unlink_child(*layer, kHolderName);
  note_edit(*layer);
  note_edit(*holder);
  pack_recurrent_weights(*layer);
}

} // namespace atb::nn
