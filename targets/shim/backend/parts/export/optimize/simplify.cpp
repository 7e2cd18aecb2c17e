// The rewrites that leave less to do, and fewer ways to spell it, on any device.
#include "../../../core/boxed.h"
#include "matching.h"
#include "passes.h"

#include <c10/util/accumulate.h>

#include <unordered_map>

namespace atb::program::optimizing {
namespace {

// A constant that is computed from smaller ones may take this much memory.
constexpr size_t kMostFoldedBytes = 4 << 20;

const Operand &argument_named(const Node &node, std::string_view name) {
  static const Operand none;
  auto found = std::find_if(node.arguments.begin(), node.arguments.end(),
                            [&](const Operand &each) { return each.name == name; });
  return found == node.arguments.end() ? none : *found;
}

bool is_identity(const Editor &editor, const Node &node) {
  if (!is_aten(node) || node.arguments.empty() || node.results.size() != 1)
    return false;
  if (calls(node, "dropout dropout_ feature_dropout feature_dropout_ alpha_dropout "
                  "alpha_dropout_ feature_alpha_dropout feature_alpha_dropout_"))
    return number_in(node.arguments[1]) == 0.0 || number_in(node.arguments[2]) == 0.0;
  if (calls(node, "detach_"))
    return true;
  Optional<Fact> before = editor.fact(node.arguments[0]), after = editor.fact(node.results[0]);
  if (!before || !after || before->dtype != after->dtype || before->device != after->device ||
      !argument_named(node, "memory_format").is_none())
    return false;
  if (calls(node, "to.dtype to.device to.dtype_layout") &&
      number_in(argument_named(node, "copy")) == 0.0)
    return true;
  if (editor.is_written(node.arguments[0]) || editor.is_pinned(node.results[0]))
    return false;
  if (calls(node, "slice.Tensor"))
    return (node.arguments[2].is_none() || number_in(node.arguments[2]) == 0.0) &&
           (node.arguments[3].is_none() || number_in(node.arguments[3]) >= 0x1p63) &&
           number_in(node.arguments[4]) == 1.0;
  if (calls(node, "mul.Tensor mul.Scalar div.Tensor div.Scalar"))
    return number_in(node.arguments[1]) == 1.0 && !c10::isComplexType(before->dtype);
  return calls(node, "alias detach clone _to_copy type_as lift_fresh_copy");
}

// Nothing, for an operand that cannot be compared.
Optional<std::string> key_of(const Editor &editor, c10::ArrayRef<Operand> operands) {
  std::string key;
  for (const Operand &operand : operands) {
    Optional<std::string> items = key_of(editor, operand.items);
    const IValue &value = operand.constant;
    if (!items || editor.is_written(operand) || value.isTensorList() ||
        value.isOptionalTensorList())
      return {};
    bool is_tensor = value.isTensor(),
         is_number = is_tensor && value.toTensor().unsafeGetTensorImpl()->is_wrapped_number();
    key += c10::str("(", static_cast<int>(operand.kind), " ", operand.value, " ", *items,
                    value.tagKind(),
                    is_number   ? c10::str(IValue(value.toTensor().item()))
                    : is_tensor ? c10::str(value.unsafeToTensorImpl())
                                : c10::str(value),
                    ")");
  }
  return key;
}

bool gives_private_results(const Editor &editor, const Node &node) {
  bool are_private = true;
  each_value(node.results, [&](size_t value) {
    are_private &= !editor.is_written(value_at(value)) && !editor.is_returned(value_at(value));
  });
  return are_private;
}

std::vector<size_t> values_in(const std::vector<Operand> &operands) {
  std::vector<size_t> values;
  each_value(operands, [&](size_t value) { values.push_back(value); });
  return values;
}

bool would_take_much_memory(const Editor &editor, const Node &node) {
  const auto &returns = node.op->schema().returns();
  if (returns.empty() || returns[0].alias_info())
    return false;
  size_t before = 0, after = 0;
  each_constant(node.arguments, [&](const IValue &value) {
    if (storage_of(value))
      before += std::min(value.toTensor().nbytes(), value.toTensor().storage().nbytes());
  });
  for (size_t value : values_in(node.results))
    if (Optional<Fact> fact = editor.fact(value_at(value)))
      after +=
          c10::elementSize(fact->dtype) * static_cast<size_t>(c10::multiply_integers(fact->sizes));
  return after > std::max(before, kMostFoldedBytes);
}

// One number stands for every dimension.
std::vector<int64_t> for_each_dimension(const Operand &operand, size_t count) {
  std::vector<int64_t> numbers = operand.constant.toIntVector();
  numbers.resize(count, numbers.at(0));
  return numbers;
}

bool become_convolution(Editor &editor, const Node &node) {
  const std::vector<Operand> &given = node.arguments;
  Tensor weight = floats_in(given[1]);
  Optional<Fact> input = editor.fact(given[0]);
  if (!weight.defined() || !input || input->rank() != weight.dim() ||
      !values_in({given.begin() + 1, given.end()}).empty())
    return false;
  auto count = static_cast<size_t>(weight.dim() - 2);
  std::vector<int64_t> dilation = for_each_dimension(given[5], count), padding(count);
  if (!given[4].constant.isString())
    padding = for_each_dimension(given[4], count);
  for (size_t i = 0; given[4].constant == "same" && i < count; i++) {
    int64_t both_sides = dilation[i] * (weight.sizes()[i + 2] - 1);
    if (both_sides % 2)
      return false;
    padding[i] = both_sides / 2;
  }
  return editor.become("convolution",
                       {given[0], given[1], given[2], constant(for_each_dimension(given[3], count)),
                        constant(padding), constant(dilation), constant(false),
                        constant(std::vector<int64_t>(count)), given[6]});
}

} // namespace

// An assertion about a dtype or a device has held on the example, and so it always does.
size_t drop_identities(Editor &editor) {
  return editor.rewrite([&](Node &node) {
    if (calls(node, "_assert_tensor_metadata"))
      return node.arguments[1].is_none() && node.arguments[2].is_none();
    return is_identity(editor, node) && editor.become_value(node.arguments[0]);
  });
}

// A write to a new tensor that nothing else reads only hides what is computed.
size_t undo_in_place_calls(Editor &editor) {
  std::set<size_t> fresh;
  return editor.rewrite([&](Node &node) {
    std::string name = name_of(node);
    size_t end = std::min(name.find('.'), name.size());
    bool applies = end && name[end - 1] == '_' && is_elementwise(name.erase(end - 1, 1)) &&
                   node.results.size() == 1 && editor.uses(node.arguments[0]) == 1 &&
                   fresh.count(node.arguments[0].value);
    Optional<Fact> target = applies ? editor.fact(node.arguments[0]) : Optional<Fact>();
    for (const Operand &argument : node.arguments)
      if (Optional<Fact> fact = editor.fact(argument); target && fact && !number_in(argument))
        applies &= fact->dtype == target->dtype && fact->rank() <= target->rank();
    applies &= target && c10::isFloatingType(target->dtype);
    const auto *returns = node.op && is_aten(node) ? &node.op->schema().returns() : nullptr;
    if (applies || (returns && is_pure(node) && !returns->at(0).alias_info() &&
                    effects_of(node).aliased.empty()))
      each_value(node.results, [&](size_t value) { fresh.insert(value); });
    return applies && editor.become(name, node.arguments);
  });
}

size_t merge_equal_calls(Editor &editor) {
  std::unordered_map<std::string, std::vector<size_t>> earlier;
  return editor.rewrite([&](Node &node) {
    if (!is_pure(node) || !gives_private_results(editor, node))
      return false;
    Optional<std::string> key = key_of(editor, node.arguments);
    if (!key)
      return false;
    std::vector<size_t> results = values_in(node.results);
    auto [entry, is_new] = earlier.emplace(c10::str(node.target, *key, results.size()), results);
    for (size_t i = 0; !is_new && i < results.size(); i++) {
      editor.replace(results[i], value_at(entry->second[i]));
      Optional<Fact> &fact = editor.draft.facts[entry->second[i]]; // none, if it was never read
      fact = fact ? fact : editor.draft.facts[results[i]];
    }
    return !is_new;
  });
}

size_t fold_constants(Editor &editor) {
  Frame frame{editor.draft.device, Stack(editor.draft.graph.values.size())};
  return editor.rewrite([&](Node &node) {
    if (!(is_pure(node) || calls(node, "_assert_scalar")) || !values_in(node.arguments).empty() ||
        !gives_private_results(editor, node) || (node.op && would_take_much_memory(editor, node)))
      return false;
    Stack stack;
    run_node(node, frame, stack);
    for (size_t value : values_in(node.results))
      editor.replace(value, constant(std::exchange(frame.values[value], {})));
    return true;
  });
}

// The later passes know only linear and convolution.
size_t use_standard_layers(Editor &editor) {
  return editor.rewrite([&](Node &node) {
    if (node.results.size() != 1)
      return false;
    if (calls(node, "conv1d conv2d conv3d conv1d.padding conv2d.padding conv3d.padding"))
      return become_convolution(editor, node);
    bool adds = calls(node, "addmm");
    if (!adds && !calls(node, "mm matmul"))
      return false;
    const std::vector<Operand> &given = node.arguments;
    Tensor matrix = floats_in(given[adds ? 2 : 1]), bias = floats_in(given[0]);
    if (!matrix.defined() || matrix.dim() != 2 ||
        (adds && (!bias.defined() || bias.sizes() != matrix.sizes().slice(1) ||
                  number_in(given[3]) != 1.0 || number_in(given[4]) != 1.0)))
      return false;
    return editor.become("linear",
                         {given[adds ? 1 : 0], constant(matrix.t()), adds ? given[0] : Operand()});
  });
}

} // namespace atb::program::optimizing
