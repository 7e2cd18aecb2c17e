// Adding, replacing and finding a module's parameters, buffers and children.
#include "../../functions/helpers.h"
#include "layer.h"

#include <unordered_map>

namespace atb::nn {
namespace {

// Running, printing and freeing a module all recurse.
constexpr int kDeepest = 200;

using Depths = std::unordered_map<Layer *, int>;

// Depths grow along every path, so a cycle would have to push the parent itself down.
void push_down(Layer &layer, int depth, const Layer &parent, Depths &planned) {
  int &known = planned.try_emplace(&layer, layer.depth).first->second;
  if (known >= depth)
    return;
  if (&layer == &parent)
    reject({"a module cannot be put inside itself"});
  if (depth > kDeepest)
    reject({"modules cannot be nested more than ", kDeepest, " deep"});
  known = depth;
  for (const Child &child : layer.children)
    push_down(*child.module, depth + 1, parent, planned);
}

void place_below(const Layer &parent, Layer &child) {
  Depths planned;
  push_down(child, parent.depth + 1, parent, planned);
  for (auto &[layer, depth] : planned)
    layer->depth = depth;
}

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
    listed += say({i ? ", " : "", members[i].name});
  reject({"there is no ", what, " '", name, "'; that place has ", members.empty() ? "none" : "",
          listed, members.size() > kMostListed ? " and more" : ""});
}

template <class T>
T &member_called(std::vector<T> &members, const std::string &word, const char *what,
                 const std::string &name) {
  for (T &member : members)
    if (member.name == word)
      return member;
  fail_to_find(members, what, name);
}

Place place_of(Module holder, const std::string &name) {
  size_t from = 0;
  for (size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', from)) {
    Module parent = std::move(holder);
    Reading held(parent->mutex);
    holder = member_called(parent->children, name.substr(from, dot - from), "module",
                           name.substr(0, dot))
                 .module;
    from = dot + 1;
  }
  return {holder, name.substr(from)};
}

void replace_parameter(const Module &self, const std::string &name, const Tensor &parameter) {
  Place place = place_of(self, name);
  Writing held(place.holder->mutex);
  member_called(place.holder->parameters, place.word, "parameter", name).tensor = parameter;
}

void require_defined(const Tensor &tensor) {
  if (!tensor.defined())
    reject({"the tensor is absent"});
}

} // namespace

void adopt(Layer &parent, const std::string &name, const Module &child) {
  std::lock_guard<std::mutex> structure(structure_mutex());
  Writing held(parent.mutex);
  std::string word = name.empty() ? say({parent.children.size()}) : name;
  parent.require_free(word);
  place_below(parent, *child);
  parent.children.push_back({word, child});
}

Tensor as_parameter(const Tensor &tensor, bool requires_grad) {
  require_defined(tensor);
  if (!requires_grad)
    return tensor.detach();
  if (tensor.is_leaf() && tensor.requires_grad())
    return tensor;
  if (!tensor.is_floating_point() && !tensor.is_complex())
    fail(ATB_KIND_TYPE, say({"a parameter of ", runtime::dtype_name(tensor.scalar_type()),
                             " cannot have gradients"}));
  return tensor.detach().set_requires_grad(true);
}

Module module_add(const Module &self, const std::string &name, const Module &child) {
  if (name.empty())
    self->require_free(name);
  adopt(*self, name, child);
  return child;
}

Module module_append(const Module &self, const Module &child) {
  adopt(*self, "", child);
  return child;
}

Tensor module_add_parameter(const Module &self, const std::string &name, const Tensor &tensor,
                            bool requires_grad) {
  Tensor parameter = as_parameter(tensor, requires_grad);
  Writing held(self->mutex);
  self->require_free(name);
  self->keep_parameter(name, parameter);
  return parameter;
}

Tensor module_add_buffer(const Module &self, const std::string &name, const Tensor &tensor,
                         bool persistent) {
  require_defined(tensor);
  Writing held(self->mutex);
  self->require_free(name);
  self->keep_buffer(name, tensor);
  self->buffers.back().persistent = persistent;
  return tensor;
}

Module module_set_child(const Module &self, const std::string &name, const Module &child) {
  Place place = place_of(self, name);
  std::lock_guard<std::mutex> structure(structure_mutex());
  Writing held(place.holder->mutex);
  Child &slot = member_called(place.holder->children, place.word, "module", name);
  place_below(*place.holder, *child);
  return slot.module = child;
}

Tensor module_set_parameter(const Module &self, const std::string &name, const Tensor &tensor,
                            bool requires_grad) {
  Tensor parameter = as_parameter(tensor, requires_grad);
  replace_parameter(self, name, parameter);
  return parameter;
}

void module_set_buffer(const Module &self, const std::string &name, const Tensor &tensor) {
  require_defined(tensor);
  Place place = place_of(self, name);
  Writing held(place.holder->mutex);
  member_called(place.holder->buffers, place.word, "buffer", name).tensor = tensor;
}

void module_tie(const Module &self, const std::string &name, const std::string &source) {
  Tensor shared = module_parameter(self, source), old = module_parameter(self, name);
  if (shared.sizes() != old.sizes())
    reject(
        {"'", name, "' has the shape ", old.sizes(), ", but '", source, "' has ", shared.sizes()});
  replace_parameter(self, name, shared);
}

std::string module_class_name(const Module &self) {
  return self->name;
}

Module module_child(const Module &self, const std::string &name) {
  Place place = place_of(self, name);
  Reading held(place.holder->mutex);
  return member_called(place.holder->children, place.word, "module", name).module;
}

Module module_child_at(const Module &self, int64_t index) {
  Reading held(self->mutex);
  auto count = static_cast<int64_t>(self->children.size());
  if (index < -count || index >= count)
    fail(ATB_KIND_INDEX, say({self->name, " has ", count, " children, and none at ", index}));
  return self->children[index < 0 ? index + count : index].module;
}

int64_t module_child_count(const Module &self) {
  Reading held(self->mutex);
  return static_cast<int64_t>(self->children.size());
}

Tensor module_parameter(const Module &self, const std::string &name) {
  Place place = place_of(self, name);
  Reading held(place.holder->mutex);
  return member_called(place.holder->parameters, place.word, "parameter", name).tensor;
}

Tensor module_buffer(const Module &self, const std::string &name) {
  Place place = place_of(self, name);
  Reading held(place.holder->mutex);
  return member_called(place.holder->buffers, place.word, "buffer", name).tensor;
}

} // namespace atb::nn
