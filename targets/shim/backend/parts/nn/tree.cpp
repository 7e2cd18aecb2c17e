#include "tree.h"

#include "../../functions/model_tensors.h"

namespace atb::nn {
namespace {

// Running, printing and freeing a module all recurse.
constexpr int kDeepest = 200;

std::atomic<uint64_t> edits{0};

// Guards every layer's parents, and lets its children be read with no claim.
std::mutex &tree_mutex() {
  static std::mutex &mutex = new_process_mutex();
  return mutex;
}

using Distances = std::unordered_map<const Layer *, int>;

int levels_above(const Layer &layer, Distances &known) {
  if (auto found = known.find(&layer); found != known.end())
    return found->second;
  int most = 0;
  for (const auto &parent : layer.parents)
    most = std::max(most, 1 + levels_above(*parent.first, known));
  return known[&layer] = most;
}

int levels_below(const Layer &layer, Distances &known) {
  if (layer.children.empty())
    return 0;
  if (auto found = known.find(&layer); found != known.end())
    return found->second;
  int most = 0;
  for (const Child &child : layer.children)
    most = std::max(most, 1 + levels_below(*child.module, known));
  return known[&layer] = most;
}

void forget_parent(Layer &child, const Layer &parent) {
  if (auto found = child.parents.find(&parent); !--found->second)
    child.parents.erase(found);
}

} // namespace

void link_child(Layer &parent, size_t place, Child child) {
  Child replaced; // it is freed after the mutex, which that takes too
  std::lock_guard<std::mutex> guard(tree_mutex());
  Distances above, below;
  int depth = levels_above(parent, above) + 1;
  if (above.count(child.module.get()))
    reject({"a module cannot be put inside itself"});
  if (depth + levels_below(*child.module, below) > kDeepest)
    reject({"modules cannot be nested more than ", kDeepest, " deep"});
  child.module->parents[&parent]++;
  if (place == parent.children.size()) {
    parent.places[child.name] = place;
    parent.children.push_back(std::move(child));
  } else {
    replaced = std::exchange(parent.children[place], std::move(child));
    forget_parent(*replaced.module, parent);
  }
}

void unlink_child(Layer &parent, const std::string &name) {
  Child removed; // as above
  std::lock_guard<std::mutex> guard(tree_mutex());
  removed = take_member(parent, parent.children, name);
  forget_parent(*removed.module, parent);
}

void unlink_children(Layer &parent) noexcept {
  std::lock_guard<std::mutex> guard(tree_mutex());
  for (const Child &child : parent.children)
    forget_parent(*child.module, parent);
}

std::string path_of(const Layer &layer, c10::function_ref<bool(const Layer &)> prefers) {
  std::lock_guard<std::mutex> guard(tree_mutex());
  std::string path;
  for (const Layer *inner = &layer, *outer = nullptr; !inner->parents.empty(); inner = outer) {
    outer = inner->parents.begin()->first;
    for (const auto &parent : inner->parents)
      outer = prefers(*parent.first) ? parent.first : outer;
    auto child = std::find_if(outer->children.begin(), outer->children.end(),
                              [&](const Child &each) { return each.module.get() == inner; });
    path = format_text({child->name, path.empty() ? "" : ".", path});
  }
  return path;
}

// The module may be edited while the claim is waited for, and must then be listed again.
WholeModule::WholeModule(const Module &root) {
  auto revisions = [&] {
    uint64_t sum = 0;
    for (const auto &each : modules_)
      sum += std::get<Module>(each)->revision;
    return sum;
  };
  for (uint64_t listed = 1; listed != revisions();) {
    claim_.reset();
    modules_ = module_named_modules(root);
    listed = revisions();
    runtime::ModelKeys all;
    for (const auto &each : modules_) {
      const Layer &layer = *std::get<Module>(each);
      all.keys.add(&layer);
      for (const auto *members : {&layer.parameters, &layer.buffers})
        for (const Member &member : *members)
          all.add(member.tensor);
    }
    claim_.emplace(std::move(all.keys), all.may_be_in_any_graph);
  }
}

LayerEdit::LayerEdit(Layer &layer) : claim_(ClaimKeys().add(&layer)) {
  note_edit(layer);
}

void note_edit(Layer &layer) {
  layer.revision++;
  edits++;
}

uint64_t count_edits() {
  return edits.load();
}

} // namespace atb::nn
