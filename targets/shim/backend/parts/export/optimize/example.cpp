// Finds the inputs on which a model is checked and timed.
#include "../../weights/weights.h"
#include "trial.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/rand.h>

namespace atb::program::optimizing {
namespace {

void append_leaves(const IValue &value, Stack &leaves) {
  if (value.isGenericDict()) {
    for (const auto &entry : value.toGenericDict())
      append_leaves(entry.value(), leaves);
  } else if (value.isList() || value.isTuple()) {
    for (const IValue &item :
         value.isList() ? value.toListRef() : value.toTupleRef().elements().asArrayRef())
      append_leaves(item, leaves);
  } else {
    leaves.push_back(value);
  }
}

// The file may have none, or have them in classes that only Python can read.
Optional<Stack> exported_example(const Model &model) try {
  std::string bytes = model.documents.sample_inputs;
  Stack leaves;
  append_leaves(
      runtime::load_checkpoint_from_bytes({bytes.data(), bytes.size()}, c10::Device(c10::kCPU)),
      leaves);
  const std::vector<Port> &ports = model.program.inputs;
  if (leaves.size() != ports.size())
    return {};
  for (size_t i = 0; i < ports.size(); i++)
    if (leaves[i].isTensor())
      leaves[i] = leaves[i].toTensor().detach().to(ports[i].device.value_or(model.device));
  check_inputs(model.program, leaves, model.device);
  return leaves;
} catch (const std::exception &) {
  return {};
}

// One is a valid index, length, divisor and mask in nearly any model.
Stack made_up_example(const Model &model) {
  at::Generator generator = at::detail::createCPUGenerator(0);
  const Graph &graph = model.program.graph;
  Stack inputs;
  for (const Port &port : model.program.inputs) {
    const Operand &input = graph.inputs[port.place];
    const Optional<Example> &example =
        input.kind == Operand::kValue ? graph.values[input.value].example : Optional<Example>();
    if (port.kind == Port::kFixed) {
      inputs.push_back(port.fixed);
      continue;
    }
    if (port.kind != Port::kTensor || !example ||
        std::count(example->sizes.begin(), example->sizes.end(), -1))
      fail(ATB_KIND_VALUE, "the model's file has no example of the input '" + port.name +
                               "' that can be read; give optimize one");
    Tensor values = c10::isFloatingType(port.dtype)
                        ? at::rand(example->sizes, generator, at::kFloat)
                        : at::ones(example->sizes);
    inputs.emplace_back(values.to(port.device.value_or(model.device), port.dtype));
  }
  return inputs;
}

} // namespace

Stack example_for(const Model &model, at::TensorList given) {
  if (given.empty()) {
    Optional<Stack> exported = exported_example(model);
    return exported ? *exported : made_up_example(model);
  }
  Stack inputs = model.arrange_tensors(given);
  check_inputs(model.program, inputs, model.device);
  for (IValue &input : inputs)
    input = input.isTensor() ? input.toTensor().detach() : input;
  return inputs;
}

} // namespace atb::program::optimizing
