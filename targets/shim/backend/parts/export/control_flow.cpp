// The nodes that run a subgraph: branches, loops, and blocks that have a mode of their own.
#include "../../core/autocast.h"
#include "link.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

namespace atb::program {
namespace {

using Tensors = std::vector<Tensor>;

// Calls the graph that is an argument of the node, on several lists of values in a row.
struct Subgraph {
  const Node &node;
  size_t index;
  const Frame &frame;

  template <class... Lists> Stack operator()(Lists &&...lists) const {
    Stack inputs;
    (inputs.insert(inputs.end(), lists.begin(), lists.end()), ...);
    return run(std::move(inputs));
  }

  Stack run(Stack inputs) const {
    return run_graph(*node.arguments[index].graph, frame.device, std::move(inputs));
  }
};

bool holds(const IValue &condition) {
  return condition.isTensor() ? condition.toTensor().is_nonzero() : is_true(condition.toScalar());
}

Tensors tensors_of(c10::ArrayRef<IValue> values) {
  Tensors tensors;
  for (const IValue &value : values)
    tensors.push_back(value.toTensor());
  return tensors;
}

template <class Change> Tensors each_of(Tensors tensors, Change change) {
  std::transform(tensors.begin(), tensors.end(), tensors.begin(), change);
  return tensors;
}

Tensors rows_at(const Tensors &sequences, int64_t row) {
  return each_of(sequences, [&](const Tensor &each) { return each.select(0, row); });
}

// The arguments from `first` on are the subgraph's, and only it then holds them.
void run_block(const Node &node, size_t graph, size_t first, const Frame &frame, Stack &stack) {
  stack.erase(stack.begin(), stack.begin() + static_cast<int64_t>(first));
  while (!stack.empty() && !node.arguments[first + stack.size() - 1].name.empty())
    stack.pop_back(); // keywords are hints
  stack = Subgraph{node, graph, frame}.run(std::move(stack));
}

void run_with_grad_mode(const Node &node, const Frame &frame, Stack &stack) {
  c10::AutoGradMode mode(stack[0].toBool());
  run_block(node, 1, 2, frame, stack);
}

void run_with_autocast(const Node &node, const Frame &frame, Stack &stack) {
  c10::DeviceType type =
      (stack[0].isDevice() ? stack[0].toDevice() : c10::Device(stack[0].toStringRef())).type();
  atb_modes modes = current_modes();
  if (has_autocast(type))
    modes = with_autocast(modes, static_cast<int64_t>(type),
                          !stack[2].toBool()  ? -1
                          : stack[1].isNone() ? static_cast<int64_t>(get_autocast_dtype(type))
                                              : stack[1].toInt());
  ModeGuard guard(this_thread(), modes);
  run_block(node, 4, 5, frame, stack);
}

template <size_t first> void run_plain_block(const Node &node, const Frame &frame, Stack &stack) {
  run_block(node, 0, first, frame, stack);
}

void run_on_list(const Node &node, const Frame &frame, Stack &stack) {
  stack = Subgraph{node, 0, frame}(stack[1].toListRef());
}

void run_cond(const Node &node, const Frame &frame, Stack &stack) {
  stack = Subgraph{node, holds(stack[0]) ? 1U : 2U, frame}(stack[3].toListRef());
}

void run_while_loop(const Node &node, const Frame &frame, Stack &stack) {
  Stack carried = stack[2].toListRef().vec();
  c10::ArrayRef<IValue> others = stack[3].toListRef();
  bool has_run = false;
  for (; holds(Subgraph{node, 0, frame}(carried, others).at(0)); has_run = true)
    carried = Subgraph{node, 1, frame}(carried, others);
  for (IValue &value : carried)
    value = has_run || !value.isTensor() ? value : value.toTensor().clone();
  stack = std::move(carried);
}

// With no rows, one step on zeros tells the shapes of the results.
Stack scanned(const Subgraph &step, Stack carried, const Tensors &sequences,
              c10::ArrayRef<IValue> others) {
  int64_t rows = sequences.at(0).size(0);
  auto zero_row = [](const Tensor &each) {
    return at::zeros(each.sizes().slice(1), each.options());
  };
  std::vector<Tensors> columns;
  for (int64_t row = 0; row < std::max<int64_t>(rows, 1); row++) {
    Stack results =
        step(carried, rows ? rows_at(sequences, row) : each_of(sequences, zero_row), others);
    columns.resize(results.size() - std::min(results.size(), carried.size()));
    for (size_t i = 0; i < results.size(); i++)
      if (i < carried.size())
        carried[i] = rows ? results[i] : carried[i];
      else if (!results[i].isNone())
        columns[i - carried.size()].push_back(results[i].toTensor());
  }
  for (const Tensors &column : columns)
    carried.push_back(column.empty() ? IValue() : at::stack(column).slice(0, 0, rows));
  return carried;
}

void run_scan(const Node &node, const Frame &frame, Stack &stack) {
  stack = scanned({node, 0, frame}, stack[1].toListRef().vec(), tensors_of(stack[2].toListRef()),
                  stack[3].toListRef());
}

void run_map(const Node &node, const Frame &frame, Stack &stack) {
  stack = scanned({node, 0, frame}, {}, tensors_of(stack[1].toListRef()), stack[2].toListRef());
}

// Combines neighbours, scans those pairs, and fills in the rows between. Floating-point results
// depend on this order, which is PyTorch's.
Tensors scanned_in_pairs(const Subgraph &combine, const Tensors &sequences,
                         c10::ArrayRef<IValue> others) {
  int64_t rows = sequences.at(0).size(0);
  if (rows < 2)
    return sequences;
  auto part = [](const Tensors &all, int64_t start, int64_t end, int64_t step) {
    return each_of(all, [&](const Tensor &each) { return each.slice(0, start, end, step); });
  };
  Tensors pairs =
      tensors_of(combine(part(sequences, 0, -1, 2), part(sequences, 1, rows, 2), others));
  Tensors odd = scanned_in_pairs(combine, pairs, others);
  Tensors even =
      tensors_of(combine(part(odd, 0, (rows - 1) / 2, 1), part(sequences, 2, rows, 2), others));
  Tensors results;
  for (size_t i = 0; i < sequences.size(); i++) {
    Tensor &all = results.emplace_back(at::empty(sequences[i].sizes(), odd.at(i).options()));
    all.slice(0, 0, rows, 2).copy_(at::cat({sequences[i].slice(0, 0, 1), even.at(i)}));
    all.slice(0, 1, rows, 2).copy_(odd[i]);
  }
  return results;
}

void run_associative_scan(const Node &node, const Frame &frame, Stack &stack) {
  Tensors results =
      scanned_in_pairs({node, 0, frame}, tensors_of(stack[1].toListRef()), stack[2].toListRef());
  stack.assign(results.begin(), results.end());
}

constexpr Builtin kControlFlow[] = {
    {"cond", ".gg.", run_cond},
    {"while_loop", "gg..", run_while_loop},
    {"scan", "g...", run_scan},
    {"map_impl", "g..", run_map},
    {"associative_scan", "g..", run_associative_scan},
    {"wrap_with_set_grad_enabled", ".g", run_with_grad_mode},
    {"wrap_with_autocast", "....g", run_with_autocast},
    {"wrap", "g", run_plain_block<1>},
    {"tag_activation_checkpoint", "g", run_plain_block<1>},
    {"invoke_subgraph", "g.", run_plain_block<2>},
    {"invoke_quant", "g", run_plain_block<1>},
    {"hints_wrapper", "g.", run_on_list},
    {"strict_mode", "g.", run_on_list},
    {"run_const_graph", "g.", run_on_list},
};

} // namespace

at::ArrayRef<Builtin> control_flow_builtins() {
  return kControlFlow;
}

} // namespace atb::program
