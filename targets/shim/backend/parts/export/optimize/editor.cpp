#include "editor.h"

#include "../../../core/boxed.h"
#include "../link.h"
#include "../operators.h"
#include "matching.h"

namespace atb::program::optimizing {
namespace {

bool reads_layout(const Node &node) {
  return is_builtin(node) || (node.op && (!is_aten(node) || may_draw_numbers(node))) ||
         node.target.find("stride") != std::string::npos ||
         calls(node, "view.dtype view_copy.dtype view_as_complex view_as_complex_copy "
                     "_reshape_alias is_contiguous sym_is_contiguous sym_storage_offset");
}

} // namespace

Optional<Fact> fact_of(const IValue &value) {
  if (!value.isTensor())
    return {};
  const Tensor &tensor = value.toTensor();
  if (!tensor.defined() || tensor.layout() != at::kStrided || tensor.is_nested() ||
      tensor.is_quantized() || tensor.is_conj() || tensor.is_neg() ||
      tensor.key_set().has(c10::DispatchKey::FuncTorchBatched))
    return {};
  return Fact{tensor.scalar_type(), tensor.sizes().vec(), tensor.strides().vec(), tensor.device()};
}

Editor::Editor(Draft &draft) : draft(draft), notes_(draft.graph.values.size(), Notes{0}) {
  const Graph &graph = draft.graph;
  draft.facts.resize(notes_.size());
  Aliasing aliasing = find_aliasing(graph);
  each_value(graph.outputs, [&](size_t value) {
    notes_[value].uses++;
    notes_[aliasing.groups[value]].is_returned = true;
  });
  for (const Node &node : graph.nodes)
    each_value(node.arguments, [&, pins = reads_layout(node)](size_t value) {
      notes_[value].uses++;
      notes_[aliasing.groups[value]].is_pinned |= pins;
    });
  for (size_t value = 0; value < notes_.size(); value++) {
    Notes &own = notes_[value];
    const Notes &group = notes_[aliasing.groups[value]];
    own.last_writer = aliasing.last_writers[value];
    own.is_returned = group.is_returned;
    own.is_pinned = group.is_pinned || group.is_returned || aliasing.is_written(value);
  }
}

size_t Editor::rewrite(c10::function_ref<bool(Node &)> visit) {
  size_t count = 0;
  for (Node &old : draft.graph.nodes) {
    Node node = std::move(old); // so a weight that is replaced is freed at once
    node.last_reads = node.unread_results = {};
    for (size_t i = 0; i < node.arguments.size(); i++)
      if (Operand &argument = node.arguments[i]; substitute(argument) &&
                                                 argument.kind == Operand::kConstant && node.op &&
                                                 !is_builtin(node))
        argument.constant = converted(argument.constant, node.op->schema().arguments()[i]);
    visited_ = {node.name, {}, node.layer, node.layer_class, {}, node.results};
    if (visit(node))
      count++;
    else
      add(std::move(node));
    position_++;
  }
  for (Operand &output : draft.graph.outputs)
    substitute(output);
  drop_unused_nodes();
  plan_releases(draft.graph);
  return count;
}

// A list of plain constants becomes one constant, which is then converted only once.
bool Editor::substitute(Operand &operand) const {
  if (const Optional<Operand> &with = notes(operand).replacement) {
    std::string name = std::move(operand.name);
    operand = *with;
    operand.name = std::move(name);
    return true;
  }
  bool has_changed = false, is_plain = true;
  c10::impl::GenericList items(c10::AnyType::get());
  for (Operand &item : operand.items) {
    has_changed |= substitute(item);
    is_plain &= item.kind == Operand::kConstant && item.constant.isScalar();
    items.push_back(item.constant);
  }
  if (has_changed && is_plain)
    operand = {Operand::kConstant, items, 0, {}, {}, operand.name};
  return has_changed;
}

void Editor::drop_unused_nodes() {
  std::vector<bool> is_read(notes_.size());
  auto mark = [&](size_t value) { is_read[value] = true; };
  each_value(draft.graph.outputs, mark);
  std::vector<Node> kept;
  for (; !added_.empty(); added_.pop_back()) {
    Node &node = added_.back();
    bool is_needed = false;
    each_value(node.results, [&](size_t value) { is_needed |= is_read[value]; });
    if (is_needed || !is_pure(node)) {
      each_value(node.arguments, mark);
      kept.push_back(std::move(node));
    }
  }
  std::reverse(kept.begin(), kept.end());
  draft.graph.nodes = std::move(kept);
}

void Editor::add(Node node) {
  const Node &added = added_.emplace_back(std::move(node));
  each_value(added.results, [&](size_t value) {
    notes_[value].producer = &added;
    notes_[value].made_at = position_;
  });
}

Operand Editor::new_value(Optional<Fact> fact) {
  draft.graph.values.push_back({c10::str(visited_.name, "_", notes_.size())});
  draft.facts.push_back(std::move(fact));
  notes_.emplace_back();
  return value_at(notes_.size() - 1);
}

Operand Editor::add_with_new_result(Node node, Optional<Fact> fact) {
  Operand result = new_value(std::move(fact));
  node.results = {result};
  add(std::move(node));
  return result;
}

Node Editor::node_for(const std::string &name, std::vector<Operand> arguments) const {
  for (Operand &argument : arguments)
    argument.name.clear();
  c10::OperatorHandle op = find_operator(name);
  Node node{visited_.name,        target_of(op),        visited_.layer,
            visited_.layer_class, std::move(arguments), {}};
  bind_operator(node, op);
  return node;
}

Operand Editor::call(const std::string &name, std::vector<Operand> arguments, Optional<Fact> fact) {
  return add_with_new_result(node_for(name, std::move(arguments)), std::move(fact));
}

bool Editor::become(Node node) {
  node.results = {visited_.results.at(0)};
  add(std::move(node));
  return true;
}

bool Editor::become(const std::string &name, std::vector<Operand> arguments) {
  return become(node_for(name, std::move(arguments)));
}

bool Editor::become_value(const Operand &with) {
  each_value(visited_.results, [&](size_t value) { replace(value, with); });
  return true;
}

void Editor::replace(size_t value, const Operand &with) {
  notes_[value].replacement = with;
  if (with.kind == Operand::kValue)
    notes_[with.value].uses += notes_[value].uses;
}

const Editor::Notes &Editor::notes(const Operand &operand) const {
  static const Notes none{0};
  return operand.kind == Operand::kValue ? notes_[operand.value] : none;
}

const Node *Editor::producer(const Operand &operand) const {
  const Notes &own = notes(operand);
  if (!own.producer || own.last_writer >= own.made_at || own.producer->results.size() != 1)
    return nullptr;
  bool is_unchanged = is_pure(*own.producer);
  each_value(own.producer->arguments,
             [&](size_t value) { is_unchanged &= notes_[value].last_writer < own.made_at; });
  return is_unchanged ? own.producer : nullptr;
}

const Node *Editor::sole_producer(const Operand &operand) const {
  return uses(operand) == 1 ? producer(operand) : nullptr;
}

Optional<Fact> Editor::fact(const Operand &operand) const {
  return operand.kind == Operand::kValue ? draft.facts[operand.value] : fact_of(operand.constant);
}

size_t Editor::uses(const Operand &operand) const {
  return notes(operand).uses;
}

bool Editor::is_written(const Operand &operand) const {
  return notes(operand).last_writer >= 0;
}

bool Editor::is_returned(const Operand &operand) const {
  return notes(operand).is_returned;
}

bool Editor::is_pinned(const Operand &operand) const {
  return notes(operand).is_pinned;
}

} // namespace atb::program::optimizing
