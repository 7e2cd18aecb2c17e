// Comparing the runs of one function.
#include "../../../functions/helpers.h"
#include "tape.h"

namespace atb::program {
namespace {

bool is_number(const Operand &operand) {
  return operand.kind == Operand::kConstant &&
         (operand.constant.isInt() || operand.constant.isDouble());
}

bool are_alike(const Tape &a, const std::vector<Operand> &left, const Tape &b,
               const std::vector<Operand> &right) {
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [&](const Operand &x, const Operand &y) {
                      if (x.kind != y.kind)
                        return false;
                      if (x.kind == Operand::kValue)
                        return a.values[x.value].number == b.values[y.value].number &&
                               a.values[x.value].dtype == b.values[y.value].dtype;
                      if (x.kind == Operand::kList)
                        return are_alike(a, x.items, b, y.items);
                      return x.constant.tagKind() == y.constant.tagKind() &&
                             (is_number(x) || x.constant.isComplexDouble()
                                  ? is_number(x) ||
                                        x.constant.toComplexDouble() == y.constant.toComplexDouble()
                                  : x.constant == y.constant);
                    });
}

std::string first_use(const Tape &tape, size_t wanted) {
  for (const TapeCall &call : tape.calls) {
    bool uses = false;
    each_value(call.arguments, [&](size_t value) { uses |= value == wanted; });
    if (uses)
      return "an argument of " + describe_call(tape, call) + ",";
  }
  return "one of its results";
}

} // namespace

void undo_writes(const Backups &backups) {
  for (const auto &[storage, tensors] : backups)
    tensors.first.copy_(tensors.second);
}

std::vector<const TapeCall *> Tape::main_calls() const {
  std::vector<const TapeCall *> found;
  for (const TapeCall &call : calls)
    if (!call.is_contiguous_copy())
      found.push_back(&call);
  return found;
}

std::string describe_call(const Tape &tape, const TapeCall &call) {
  std::string layer = !call.layer.empty()        ? " in the layer '" + call.layer + "'"
                      : call.layer_class.empty() ? ""
                                                 : " in a " + call.layer_class;
  return c10::str("call ", &call - tape.calls.data() + 1, ", ",
                  c10::toString(call.op.operator_name()), layer);
}

std::string describe_shapes(const Tensors &tensors) {
  runtime::Strings shapes;
  for (const Tensor &tensor : tensors)
    shapes.push_back(c10::str(tensor.sizes()));
  return c10::Join(", ", shapes);
}

bool is_same_memory(const Tensor &a, const Tensor &b) {
  return a.is_alias_of(b) && a.storage_offset() == b.storage_offset() && a.sizes() == b.sizes() &&
         a.strides() == b.strides();
}

bool have_same_bits(const Tensor &a, const Tensor &b) {
  auto bytes = [](const Tensor &tensor) {
    Tensor dense = runtime::with_own_data(tensor.detach().to_dense());
    return dense.clone(at::MemoryFormat::Contiguous)
        .as_strided({dense.numel()}, {1})
        .view(at::kByte);
  };
  return a.scalar_type() == b.scalar_type() && a.sizes() == b.sizes() && a.device() == b.device() &&
         bytes(a).equal(bytes(b));
}

std::vector<const Operand *> numbers_in(const std::vector<Operand> &operands) {
  std::vector<const Operand *> found;
  for (const Operand &operand : operands) {
    if (is_number(operand))
      found.push_back(&operand);
    for (const Operand *item : numbers_in(operand.items))
      found.push_back(item);
  }
  return found;
}

std::string difference_between(const Tape &a, const Tape &b) {
  auto left = a.main_calls(), right = b.main_calls();
  std::string runs = c10::str("between a run on inputs of ", describe_shapes(a.inputs),
                              " and one on ", describe_shapes(b.inputs));
  for (size_t i = 0; i < std::max(left.size(), right.size()); i++) {
    if (i >= left.size() || i >= right.size() || left[i]->op != right[i]->op)
      return c10::str("its calls differ ", runs, ": the first has ",
                      i < left.size() ? describe_call(a, *left[i]) : "no more",
                      ", where the second has ",
                      i < right.size() ? describe_call(b, *right[i]) : "no more");
    if (left[i]->modes != right[i]->modes ||
        !are_alike(a, left[i]->arguments, b, right[i]->arguments))
      return c10::str(describe_call(a, *left[i]), ", has other arguments or modes ", runs);
    if (!are_alike(a, left[i]->results, b, right[i]->results))
      return c10::str(describe_call(a, *left[i]), ", has another number or kind of results ", runs);
  }
  if (a.outsiders.size() != b.outsiders.size() ||
      !std::equal(a.outputs.begin(), a.outputs.end(), b.outputs.begin(), b.outputs.end(),
                  [&](size_t x, size_t y) { return a.values[x].number == b.values[y].number; }))
    return "it returns other tensors " + runs;
  for (size_t i = 0; i < a.outsiders.size(); i++) {
    const Tensor &x = a.outsiders[i].tensor, &y = b.outsiders[i].tensor;
    if (!is_same_memory(x, y) && !have_same_bits(x, y))
      return c10::str(first_use(a, a.outsiders[i].value),
                      " is a tensor that no recorded call made, and differs ", runs,
                      ". It may come from the host's data, or from another task. Make it with "
                      "operators, such as arange, or pass it as an input");
  }
  return "";
}

} // namespace atb::program
