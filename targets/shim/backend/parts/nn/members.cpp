// Adding, replacing and finding a module's parameters, buffers and children.
#include "../../functions/helpers.h"
#include "tree.h"

#include <torch/csrc/autograd/variable.h>

namespace atb::nn {
namespace {

constexpr char kParameterMark[] = "parameter";

// The module that holds what a dotted name ends in, and that last word.
struct Place {
  Module holder;
  std::string word;
};

template <class T>
[[noreturn]] void fail_to_find(const std::vector<T> &members, const char *what,
                               const std::string &name) {
  constexpr size_t kMostListed = 20;
  std::string listed;
  for (size_t i = 0; i < std::min(members.size(), kMostListed); i++)
    listed += format_text({i ? ", " : "", members[i].name});
  reject({"there is no ", what, " '", name, "'; that place has ", members.empty() ? "none" : "",
          listed, members.size() > kMostListed ? " and more" : ""});
}

template <class T>
T &member_of(const Place &place, std::vector<T> Layer::*list, const char *what,
             const std::string &name) {
  std::vector<T> &members = (*place.holder).*list;
  auto found = place.holder->places.find(place.word);
  if (found == place.holder->places.end() || found->second >= members.size() ||
      members[found->second].name != place.word)
    fail_to_find(members, what, name);
  return members[found->second];
}

// This claims each layer on the way, and not their tensors.
Place place_of(Module holder, const std::string &name) {
  size_t from = 0;
  for (size_t dot = name.find('.');; dot = name.find('.', from)) {
    claim_reads(ClaimKey{holder.get()});
    Place place{holder, name.substr(from, dot - from)};
    if (dot == std::string::npos)
      return place;
    holder = member_of(place, &Layer::children, "module", name.substr(0, dot)).module;
    from = dot + 1;
  }
}

Tensor find_tensor(const Module &self, std::vector<Member> Layer::*list, const char *what,
                   const std::string &name) {
  Tensor found = member_of(place_of(self, name), list, what, name).tensor;
  claim_reads_of(found);
  return found;
}

void replace_parameter(const Module &self, const std::string &name, const Tensor &parameter) {
  Place place = place_of(self, name);
  LayerEdit edit(*place.holder);
  member_of(place, &Layer::parameters, "parameter", name).tensor = parameter;
}

void require_defined(const Tensor &tensor) {
  if (!tensor.defined())
    reject({"the tensor is absent"});
}

// The module's own tensor over the same memory, so that a move leaves the caller's as it is. One
// that requires a gradient must stay itself to get it, and a move replaces that one.
Tensor as_buffer(const Tensor &tensor) {
  require_defined(tensor);
  return tensor.requires_grad() ? tensor : tensor.detach();
}

bool is_marked_parameter(const Tensor &tensor) {
  return tensor.name() == kParameterMark;
}

} // namespace

void adopt(Layer &parent, const std::string &name, const Module &child) {
  std::string word = name.empty() ? format_text({parent.children.size()}) : name;
  parent.require_free(word);
  link_child(parent, parent.children.size(), {word, child});
}

void mark_as_parameter(const Tensor &tensor) {
  if (!is_marked_parameter(tensor))
    torch::autograd::impl::set_name(tensor, kParameterMark);
}

Tensor as_parameter(const Tensor &tensor, bool requires_grad) {
  require_defined(tensor);
  if (requires_grad && !tensor.is_leaf())
    fail(ATB_KIND_TYPE, "a parameter cannot be the result of an operator on tensors that require "
                        "gradients, since none would reach those. Detach it to train it by itself, "
                        "or compute the weight in the model's own code");
  if (!tensor.requires_grad() && is_marked_parameter(tensor))
    return tensor;
  if (requires_grad && !tensor.is_floating_point() && !tensor.is_complex())
    fail(ATB_KIND_TYPE, format_text({"a parameter of ", runtime::dtype_name(tensor.scalar_type()),
                                     " cannot have gradients"}));
  Tensor parameter = requires_grad && tensor.requires_grad() ? tensor : tensor.detach();
  if (requires_grad && !parameter.requires_grad())
    parameter.set_requires_grad(true);
  mark_as_parameter(parameter);
  return parameter;
}

Module module_add(const Module &self, const std::string &name, const Module &child) {
  LayerEdit edit(*self);
  self->require_free(name);
  adopt(*self, name, child);
  return child;
}

Module module_append(const Module &self, const Module &child) {
  LayerEdit edit(*self);
  adopt(*self, "", child);
  return child;
}

Tensor module_add_parameter(const Module &self, const std::string &name, const Tensor &tensor,
                            bool requires_grad) {
  Tensor parameter = as_parameter(tensor, requires_grad);
  LayerEdit edit(*self);
  self->require_free(name);
  self->keep_parameter(name, parameter);
  return parameter;
}

Tensor module_add_buffer(const Module &self, const std::string &name, const Tensor &tensor,
                         bool persistent) {
  Tensor buffer = as_buffer(tensor);
  LayerEdit edit(*self);
  self->require_free(name);
  self->keep_buffer(name, buffer);
  self->buffers.back().persistent = persistent;
  return buffer;
}

void module_add_tensor(const Module &self, const std::string &name, const Tensor &tensor) {
  require_defined(tensor);
  bool is_parameter = is_marked_parameter(tensor) || tensor.requires_grad();
  Tensor member = is_parameter ? as_parameter(tensor, true) : tensor;
  LayerEdit edit(*self);
  self->require_free(name);
  if (is_parameter)
    self->keep_parameter(name, member);
  else
    self->keep_buffer(name, member);
}

Module module_set_child(const Module &self, const std::string &name, const Module &child) {
  Place place = place_of(self, name);
  LayerEdit edit(*place.holder);
  const Child &old = member_of(place, &Layer::children, "module", name);
  link_child(*place.holder, &old - place.holder->children.data(), {place.word, child});
  return child;
}

Tensor module_set_parameter(const Module &self, const std::string &name, const Tensor &tensor,
                            bool requires_grad) {
  Tensor parameter = as_parameter(tensor, requires_grad);
  replace_parameter(self, name, parameter);
  return parameter;
}

void module_set_buffer(const Module &self, const std::string &name, const Tensor &tensor) {
  Tensor buffer = as_buffer(tensor);
  Place place = place_of(self, name);
  LayerEdit edit(*place.holder);
  member_of(place, &Layer::buffers, "buffer", name).tensor = buffer;
}

void module_tie(const Module &self, const std::string &name, const std::string &source) {
  Tensor shared = find_tensor(self, &Layer::parameters, "parameter", source);
  Tensor old = find_tensor(self, &Layer::parameters, "parameter", name);
  if (shared.sizes() != old.sizes())
    reject(
        {"'", name, "' has the shape ", old.sizes(), ", but '", source, "' has ", shared.sizes()});
  replace_parameter(self, name, shared);
}

std::string module_class_name(const Module &self) {
  return self->name;
}

Module module_child(const Module &self, const std::string &name) {
  return member_of(place_of(self, name), &Layer::children, "module", name).module;
}

Module module_child_at(const Module &self, int64_t index) {
  claim_reads(ClaimKey{self.get()});
  auto count = static_cast<int64_t>(self->children.size());
  if (index < -count || index >= count)
    fail(ATB_KIND_INDEX,
         format_text({self->name, " has ", count, " children, and none at ", index}));
  return self->children[index < 0 ? index + count : index].module;
}

int64_t module_child_count(const Module &self) {
  claim_reads(ClaimKey{self.get()});
  return static_cast<int64_t>(self->children.size());
}

Tensor module_parameter(const Module &self, const std::string &name) {
  Place place = place_of(self, name);
  Tensor computed = compute_parametrized(*place.holder, place.word);
  return computed.defined() ? computed : find_tensor(self, &Layer::parameters, "parameter", name);
}

Tensor module_buffer(const Module &self, const std::string &name) {
  return find_tensor(self, &Layer::buffers, "buffer", name);
}

} // namespace atb::nn
