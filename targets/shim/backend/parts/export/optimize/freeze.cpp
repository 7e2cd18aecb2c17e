// Makes a program's graph flat, with its weights as constants that belong to it alone.
#include "../operators.h"
#include "matching.h"
#include "passes.h"

namespace atb::program::optimizing {
namespace {

// The position of the graph in a block that does nothing special, once gradients and autocast are
// off. The graph's inputs are the last arguments.
Optional<size_t> plain_block(const Node &node) {
  std::string name = node.target.substr(node.target.rfind('.') + 1);
  if (!is_builtin(node))
    return {};
  if (name == "wrap_with_set_grad_enabled")
    return 1;
  if (name == "wrap_with_autocast" && number_in(node.arguments[2]) == 0.0)
    return 4;
  return {};
}

// Copies keep what their originals share.
class Copies {
public:
  // With all of its storage, which the program may reach through other views.
  Tensor whole(const Tensor &tensor) {
    auto elements = static_cast<int64_t>(tensor.storage().nbytes() / tensor.itemsize());
    return view_of_copy(tensor, 0, elements);
  }

  // With only the stretch of its storage that it covers.
  Tensor part(const Tensor &tensor) {
    int64_t elements = tensor.numel() ? 1 : 0;
    for (int64_t i = 0; elements && i < tensor.dim(); i++)
      elements += (tensor.size(i) - 1) * tensor.stride(i);
    return view_of_copy(tensor, tensor.storage_offset(), elements);
  }

private:
  Tensor view_of_copy(const Tensor &tensor, int64_t start, int64_t elements) {
    Tensor &copy = copies_[{storage_of(tensor), tensor.scalar_type(), start, elements}];
    if (!copy.defined())
      copy = tensor.as_strided({elements}, {1}, start).clone();
    return copy.as_strided(tensor.sizes(), tensor.strides(), tensor.storage_offset() - start);
  }

  std::map<std::tuple<const c10::StorageImpl *, at::ScalarType, int64_t, int64_t>, Tensor> copies_;
};

void renumber(std::vector<Operand> &operands, const std::vector<Operand> &replacements) {
  for (Operand &operand : operands)
    if (operand.kind == Operand::kValue)
      operand.value = replacements[operand.value].value;
    else
      renumber(operand.items, replacements);
}

bool are_values(c10::ArrayRef<Operand> operands) {
  return std::all_of(operands.begin(), operands.end(),
                     [](const Operand &each) { return each.kind == Operand::kValue; });
}

void fix_devices(std::vector<Operand> &operands, c10::Device device) {
  for (Operand &operand : operands)
    if (operand.kind == Operand::kDevice)
      operand = {Operand::kConstant, device, 0, {}, {}, operand.name};
}

} // namespace

void inline_blocks(Graph &graph) {
  std::vector<Node> flat;
  std::vector<Operand> same;
  for (Node &node : graph.nodes) {
    while (same.size() < graph.values.size())
      same.push_back(value_at(same.size()));
    renumber(node.arguments, same);
    Optional<size_t> position = plain_block(node);
    Graph inner = position ? *node.arguments[*position].graph : Graph();
    auto given = c10::ArrayRef<Operand>(node.arguments).slice(position ? *position + 1 : 0);
    bool are_listed = node.results.size() == 1 && node.results[0].kind == Operand::kList;
    const std::vector<Operand> &results = are_listed ? node.results[0].items : node.results;
    if (!position || given.size() != inner.inputs.size() ||
        results.size() != inner.outputs.size() || !are_values(given) || !are_values(results) ||
        !are_values(inner.inputs) || !are_values(inner.outputs)) {
      flat.push_back(std::move(node));
      continue;
    }
    inline_blocks(inner);
    std::vector<Operand> outer;
    for (Value &value : inner.values) {
      outer.push_back(value_at(graph.values.size()));
      graph.values.push_back(std::move(value));
    }
    for (size_t i = 0; i < given.size(); i++)
      outer[inner.inputs[i].value] = given[i];
    for (Node &each : inner.nodes) {
      renumber(each.arguments, outer);
      renumber(each.results, outer);
      flat.push_back(std::move(each));
    }
    for (size_t i = 0; i < results.size(); i++)
      same[results[i].value] = outer[inner.outputs[i].value];
  }
  if (!same.empty())
    renumber(graph.outputs, same);
  graph.nodes = std::move(flat);
}

std::vector<Member> freeze(Draft &draft, Program &program, const std::vector<Member> &members) {
  Editor editor(draft);
  std::vector<Operand> &inputs = draft.graph.inputs;
  std::set<const c10::StorageImpl *> changing;
  std::vector<bool> is_replaced(inputs.size()), is_frozen(inputs.size());
  for (const auto &[output, input] : program.write_backs)
    is_replaced[input] = true;
  auto changes = [&](size_t place) {
    return is_replaced[place] || editor.is_written(inputs[place]);
  };
  for (const auto &[place, member] : program.member_places)
    if (changes(place))
      changing.insert(storage_of(members[member].value));

  Copies copies;
  std::vector<Member> kept;
  std::vector<std::pair<size_t, size_t>> places;
  for (const auto &[place, index] : program.member_places) {
    const Member &member = members[index];
    if (member.value.isObject())
      fail(ATB_KIND_NOT_IMPLEMENTED, "the model cannot be frozen, since '" + member.name +
                                         "' is an object of a C++ class, which cannot be copied");
    IValue value = member.value.isTensor() ? member.value.toTensor().detach() : member.value;
    if (value.isTensor() && (!fact_of(value) || changing.count(storage_of(value)))) {
      places.emplace_back(place, kept.size());
      kept.push_back({member.name, Member::kConstant,
                      fact_of(value) ? copies.whole(value.toTensor()) : value.toTensor().clone()});
    } else if (inputs[place].kind == Operand::kValue) {
      is_frozen[place] = true;
      draft.borrowed.insert(storage_of(value));
      editor.replace(inputs[place].value, constant(value));
    }
  }
  editor.rewrite([&](Node &node) {
    fix_devices(node.arguments, draft.device);
    return false;
  });

  std::vector<size_t> moved;
  std::vector<Operand> remaining;
  for (size_t place = 0; place < inputs.size(); place++) {
    moved.push_back(remaining.size());
    if (!is_frozen[place])
      remaining.push_back(inputs[place]);
  }
  inputs = std::move(remaining);
  program.member_places = std::move(places);
  for (Port &port : program.inputs)
    port.place = moved[port.place];
  for (auto &[place, member] : program.member_places)
    place = moved[place];
  for (auto &[output, input] : program.write_backs)
    input = moved[input];
  return kept;
}

size_t own_constants(Editor &editor) {
  Copies copies;
  auto own = [&](IValue &value) {
    if (storage_of(value) && editor.draft.borrowed.count(storage_of(value)))
      value = copies.part(value.toTensor());
  };
  each_constant(editor.draft.graph.outputs, own);
  return editor.rewrite([&](Node &node) {
    each_constant(node.arguments, own);
    return false;
  });
}

} // namespace atb::program::optimizing
