// Loading an exported program, and calling it.
#include "model.h"

#include "../../core/casts.h"
#include "../../core/recording.h"
#include "../../functions/files.h"
#include "../../functions/stored_tensors.h"
#include "export.h"
#include "link.h"
#include "reading.h"

#include <ATen/ops/scalar_tensor.h>
#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>

namespace atb::program {
namespace {

void check_version(const Json &document) {
  int64_t major = integer_of(field(field(document, "schema_version"), "major"));
  if (major != kSchemaMajor)
    refuse_content("it has version ", major,
                   " of the schema of torch.export, and this reads version ", kSchemaMajor,
                   ", which PyTorch 2.9 to 2.16 write");
}

// A container stands for its items, under dotted names.
void flatten(const std::string &name, const IValue &value, Dict<std::string, IValue> &leaves) {
  auto inner = [&](const auto &key) { return name.empty() ? "" : c10::str(name, ".", key); };
  if (value.isGenericDict()) {
    if (name.empty())
      fail(ATB_KIND_TYPE, "a dict of inputs must be given by name");
    for (const auto &entry : value.toGenericDict())
      flatten(inner(entry.key()), entry.value(), leaves);
  } else if (value.isList() || value.isTuple()) {
    c10::ArrayRef<IValue> items =
        value.isList() ? value.toListRef() : value.toTupleRef().elements().asArrayRef();
    for (size_t i = 0; i < items.size(); i++)
      flatten(inner(i), items[i], leaves);
  } else {
    leaves.emplace_back(name, value);
  }
}

std::string names_of(const std::vector<Port> &ports) {
  runtime::Strings names;
  for (const Port &port : ports)
    if (port.kind != Port::kFixed)
      names.push_back(port.name);
  return c10::Join(", ", names);
}

void refuse_gradients(const std::vector<Port> &ports, const Stack &inputs) {
  for (size_t i = 0; c10::GradMode::is_enabled() && i < inputs.size(); i++)
    if (inputs[i].isTensor() && inputs[i].toTensor().requires_grad())
      fail(ATB_KIND_VALUE, "the input '" + ports[i].name +
                               "' requires gradients, and an optimised model computes none. Detach "
                               "it, turn gradients off, or run the original model");
}

} // namespace

Model::Model(Program program, std::vector<Member> members, Documents documents, c10::Device device)
    : program(std::move(program)), members(std::move(members)), documents(std::move(documents)),
      device(device) {}

const Model &Model::claimed() const {
  claim_reads(ClaimKey{this});
  std::vector<ClaimKey> keys;
  keys.reserve(members.size());
  for (const Member &member : members)
    if (member.value.isTensor())
      keys.push_back(member.value.unsafeToTensorImpl());
  claim_reads(keys);
  return *this;
}

Stack Model::arrange(Stack positional, const Dict<std::string, IValue> &named) const {
  const std::vector<Port> &ports = program.inputs;
  std::vector<Optional<IValue>> given(ports.size());
  for (const auto &entry : named) {
    auto port = std::find_if(ports.begin(), ports.end(),
                             [&](const Port &each) { return each.name == entry.first; });
    if (port == ports.end())
      fail(ATB_KIND_VALUE,
           "the model has no input '" + entry.first + "'; it takes " + names_of(ports));
    given[static_cast<size_t>(port - ports.begin())] = entry.second;
  }
  // A fixed input may be left out, so it takes the next value only if that is no tensor, and the
  // inputs after it still get theirs.
  size_t next = 0, needed = 0;
  for (size_t i = 0; i < ports.size(); i++)
    needed += !given[i] && ports[i].kind != Port::kFixed;
  Stack inputs;
  for (size_t i = 0; i < ports.size(); i++) {
    bool is_fixed = ports[i].kind == Port::kFixed;
    size_t left = positional.size() - next;
    if (given[i] || !left || (is_fixed && (left <= needed || positional[next].isTensor()))) {
      if (!given[i] && !is_fixed)
        fail(ATB_KIND_VALUE,
             "the input '" + ports[i].name + "' is missing; the model takes " + names_of(ports));
      inputs.push_back(given[i].value_or(ports[i].fixed));
    } else {
      inputs.push_back(std::move(positional[next++]));
      needed -= !is_fixed;
    }
  }
  if (next != positional.size())
    fail(ATB_KIND_VALUE, c10::str("there are ", positional.size() + named.size(),
                                  " inputs, and the model takes only ", names_of(ports)));
  return inputs;
}

std::unique_lock<std::recursive_mutex> Model::take_turn() {
  return program.changes_members ? std::unique_lock(turn_) : std::unique_lock<decltype(turn_)>();
}

void Model::refuse_if_frozen(const char *what) const {
  if (optimization_report)
    fail(ATB_KIND_VALUE, c10::str("an optimised model is frozen, and cannot ", what,
                                  ". Do that with the original, and then optimise it"));
}

Stack Model::run_values(const Stack &inputs) {
  claimed();
  check_inputs(program, inputs, device);
  Optional<FrozenModes> frozen;
  if (optimization_report) {
    if (is_recording())
      refuse_if_frozen("be exported");
    refuse_gradients(program.inputs, inputs);
    frozen.emplace();
  }
  auto turn = take_turn();
  Stack all = graph_inputs(program, members, inputs);
  std::vector<Tensor> targets;
  for (const auto &[output, input] : program.write_backs)
    targets.push_back(all[input].toTensor());
  VmapGuard guard;
  Stack results = run_graph(program.graph, device, std::move(all)), outputs;
  // One result may be the old value of another's target.
  for (const auto &[output, input] : program.write_backs)
    if (std::any_of(targets.begin(), targets.end(), [&, place = output](const Tensor &target) {
          return target.is_alias_of(results[place].toTensor());
        }))
      results[output] = results[output].toTensor().clone();
  for (size_t i = 0; i < targets.size(); i++) {
    c10::AutoGradMode mode(c10::GradMode::is_enabled() && !targets[i].is_leaf());
    targets[i].copy_(results[program.write_backs[i].first].toTensor());
    forget_casts_of(targets[i]);
  }
  for (const Port &port : program.outputs)
    outputs.push_back(results[port.place]);
  return outputs;
}

Stack Model::arrange_tensors(at::TensorList inputs) const {
  Stack values = arrange(Stack(inputs.begin(), inputs.end()), {});
  for (size_t i = 0; i < values.size(); i++)
    if (program.inputs[i].kind == Port::kNumber && values[i].isTensor() &&
        !values[i].toTensor().dim())
      values[i] = values[i].toTensor().item();
  return values;
}

std::vector<Tensor> Model::run(at::TensorList inputs) {
  std::vector<Tensor> outputs;
  for (const IValue &output : run_values(arrange_tensors(inputs)))
    outputs.push_back(output.isTensor()
                          ? output.toTensor()
                          : at::scalar_tensor(output.toScalar(), output.toScalar().type()));
  return outputs;
}

Model &model_of(const ExportedModel &self) {
  auto *model = dynamic_cast<Model *>(self.get());
  if (!model)
    fail(ATB_KIND_NOT_IMPLEMENTED, "a model that AOTInductor compiled offers only run. The file "
                                   "from torch.export.save has the rest");
  return *model;
}

} // namespace atb::program

namespace atb {

ExportedModel load_program(const Source &source, const LoadOptions &options) try {
  using namespace program;
  c10::Device device = runtime::target_device(options.device);
  c10::InferenceMode for_any_later_use(false);
  return reading(source, FileKind::ExportedProgram, [&] {
    Documents documents = read_documents(source, options.name);
    Json document = parse_json(documents.model);
    check_version(document);
    documents.home = home_device(document);
    std::vector<Member> members = read_members(source, options.name, documents.home, device);
    Program read = read_program(document, members, options.allowed);
    return std::make_shared<Model>(std::move(read), std::move(members), std::move(documents),
                                   device);
  });
} catch (const program::MissingOperators &problem) {
  fail(ATB_KIND_NOT_IMPLEMENTED, source.name() + ": " + problem.what());
}

Dict<std::string, c10::IValue>
runtime::exported_model_run_with_keywords(const ExportedModel &self,
                                          const std::vector<c10::IValue> &inputs,
                                          const Dict<std::string, c10::IValue> &keywords) {
  program::Model &model = program::model_of(self);
  Dict<std::string, c10::IValue> unnamed, named, outputs;
  for (const c10::IValue &input : inputs)
    program::flatten("", input, unnamed);
  for (const auto &[name, value] : keywords)
    program::flatten(name, value, named);
  program::Stack positional;
  for (const auto &leaf : unnamed)
    positional.push_back(leaf.second);
  for (c10::IValue &output : model.run_values(model.arrange(std::move(positional), named)))
    outputs.emplace_back(model.program.outputs[outputs.size()].name, std::move(output));
  return outputs;
}

} // namespace atb
