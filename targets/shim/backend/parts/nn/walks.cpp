// What is done to a module and all below it, in Python's order.
#include "tree.h"

#include <map>
#include <unordered_set>

namespace atb::nn {
namespace {

using Seen = std::unordered_set<const void *>;

std::string dotted(const std::string &prefix, const std::string &name) {
  return format_text({prefix, prefix.empty() ? "" : ".", name});
}

void list_modules(const Module &module, const std::string &name, Seen &seen, Named<Module> &found) {
  if (!seen.insert(module.get()).second)
    return;
  found.emplace_back(name, module);
  for (const Child &child : module->claimed().children)
    list_modules(child.module, dotted(name, child.name), seen, found);
}

Named<Tensor> list_tensors(const Module &self, bool recurse, std::vector<Member> Layer::*members) {
  self->claimed();
  Named<Module> modules = recurse ? module_named_modules(self) : Named<Module>{{"", self}};
  Named<Tensor> found;
  Seen seen;
  if (members == &Layer::buffers)
    for (const auto &shared : find_shared_buffers(modules))
      seen.insert(shared.first);
  for (const auto &[name, module] : modules)
    for (const Member &member : (*module).*members)
      if (seen.insert(member.tensor.unsafeGetTensorImpl()).second)
        found.emplace_back(dotted(name, member.name), member.tensor);
  return found;
}

template <class T> std::vector<T> without_names(Named<T> &&named) {
  std::vector<T> items;
  items.reserve(named.size());
  for (auto &each : named)
    items.push_back(std::move(std::get<1>(each)));
  return items;
}

void set_trained(const Module &self, bool trained) {
  WholeModule whole(self);
  for (const Tensor &parameter : module_parameters(self, true))
    if (parameter.is_floating_point() || parameter.is_complex())
      parameter.requires_grad_(trained);
}

} // namespace

SharedBuffers find_shared_buffers(const Named<Module> &modules) {
  using Extents = std::vector<int64_t>;
  std::map<std::tuple<const void *, int64_t, at::ScalarType, bool, bool, Extents, Extents>, Tensor>
      by_view;
  SharedBuffers shared;
  for (const auto &each : modules)
    for (const Member &member : std::get<Module>(each)->buffers) {
      const Tensor &own = member.tensor;
      if (own.layout() != at::kStrided || own.is_nested() || own.storage().use_count() == 1)
        continue;
      const Tensor &first =
          by_view
              .try_emplace({own.storage().unsafeGetStorageImpl(), own.storage_offset(),
                            own.scalar_type(), own.is_conj(), own.is_neg(), own.sizes().vec(),
                            own.strides().vec()},
                           own)
              .first->second;
      if (!first.is_same(own))
        shared.emplace(own.unsafeGetTensorImpl(), first);
    }
  return shared;
}

Named<Module> module_named_modules(const Module &self) {
  Named<Module> found;
  Seen seen;
  list_modules(self, "", seen, found);
  return found;
}

Named<Tensor> module_named_parameters(const Module &self, bool recurse) {
  return list_tensors(self, recurse, &Layer::parameters);
}

std::vector<Tensor> module_parameters(const Module &self, bool recurse) {
  return without_names(module_named_parameters(self, recurse));
}

Named<Tensor> module_named_buffers(const Module &self, bool recurse) {
  return list_tensors(self, recurse, &Layer::buffers);
}

std::vector<Tensor> module_buffers(const Module &self, bool recurse) {
  return without_names(module_named_buffers(self, recurse));
}

Named<Module> module_named_children(const Module &self) {
  Named<Module> found;
  Seen seen;
  for (const Child &child : self->claimed().children)
    if (seen.insert(child.module.get()).second)
      found.emplace_back(child.name, child.module);
  return found;
}

std::vector<Module> module_children(const Module &self) {
  return without_names(module_named_children(self));
}

bool module_training(const Module &self) {
  return self->training;
}

void module_train(const Module &self, bool mode) {
  Named<Module> modules = module_named_modules(self);
  ClaimKeys changing;
  for (const auto &each : modules)
    if (std::get<Module>(each)->training != mode)
      changing.add(std::get<Module>(each).get());
  WriteClaim alone(std::move(changing));
  for (const auto &each : modules)
    std::get<Module>(each)->training = mode;
}

void module_eval(const Module &self) {
  module_train(self, false);
}

void module_freeze(const Module &self) {
  set_trained(self, false);
}

void module_unfreeze(const Module &self) {
  set_trained(self, true);
}

void module_zero_grad(const Module &self, bool set_to_none) {
  std::vector<Tensor> parameters = module_parameters(self, true);
  ClaimKeys gradients;
  for (const Tensor &parameter : parameters)
    gradients.add_gradient(parameter);
  WriteClaim alone(std::move(gradients));
  for (const Tensor &parameter : parameters) {
    if (!parameter.grad().defined())
      continue;
    Tensor &gradient = parameter.mutable_grad();
    if (set_to_none)
      gradient.reset();
    else if (gradient.is_leaf())
      gradient.requires_grad_(false).zero_();
    else
      gradient.detach_().zero_();
  }
}

} // namespace atb::nn
