// Which layer is inside which. A layer may have several parents, but may not be inside itself.
#pragma once

#include "layer.h"

namespace atb::nn {

// Makes `child` the parent's child at that place, or a new one at the end. The caller has a
// WriteClaim on the parent, or is building it.
void link_child(Layer &parent, size_t place, Child child);

// Takes out the child of that name, which the parent has. The caller has a WriteClaim on it.
void unlink_child(Layer &parent, const std::string &name);

// For a layer that is being destroyed.
void unlink_children(Layer &parent) noexcept;

template <class T> T take_member(Layer &layer, std::vector<T> &list, const std::string &name) {
  size_t place = layer.places.at(name);
  T taken = std::move(list[place]);
  list.erase(list.begin() + static_cast<std::ptrdiff_t>(place));
  layer.places.erase(taken.name);
  for (size_t i = place; i < list.size(); i++)
    layer.places[list[i].name] = i;
  return taken;
}

// Its dotted name in the outermost module that holds it. `prefers` chooses among several parents.
std::string path_of(const Layer &layer, c10::function_ref<bool(const Layer &)> prefers);

// Holds a module and all below it alone, with their tensors.
class WholeModule {
public:
  explicit WholeModule(const Module &root);

  const Named<Module> &modules() const { return modules_; }

private:
  Named<Module> modules_;
  Optional<WriteClaim> claim_;
};

// Holds one layer alone, to change its members.
class LayerEdit {
public:
  explicit LayerEdit(Layer &layer);

private:
  WriteClaim claim_;
};

} // namespace atb::nn
