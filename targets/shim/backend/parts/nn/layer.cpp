#include "layer.h"

#include "tree.h"

#include <ATen/ops/_assert_async.h>
#include <ATen/ops/empty.h>

namespace atb::nn {

namespace {

thread_local const Running *innermost_run = nullptr;

// Some operators take a weight on meta beside an input that has data, and return whatever was in
// their result's memory.
Tensor checked_against_meta(const Layer &layer, Tensor output) {
  for (const Member &member : layer.parameters)
    if (member.tensor.is_meta() && or_stand_in(member.tensor).is_meta() && !output.is_meta())
      fail(ATB_KIND_RUNTIME,
           format_text({"'", member.name, "' is on meta, and has no values. Load them first"}));
  return output;
}

void list_tensors(const Layer &layer, const std::string &prefix, std::vector<LayerTensor> &found) {
  for (const Member &member : layer.claimed().parameters)
    found.push_back({prefix + member.name, member.tensor, true});
  for (const Member &member : layer.buffers)
    found.push_back({prefix + member.name, member.tensor, false});
  for (const Child &child : layer.children)
    list_tensors(*child.module, prefix + child.name + ".", found);
}

[[gnu::cold]] void name_for_recording(const Layer &layer, const std::string &path) {
  std::vector<LayerTensor> tensors;
  list_tensors(layer, path.empty() ? "" : path + ".", tensors);
  current_recorder()->name_tensors(layer.name, std::move(tensors));
}

const bool is_described = (describe_running_layer = Running::describe_innermost);

} // namespace

Layer::~Layer() {
  unlink_children(*this);
}

[[gnu::noinline]] const Layer &Layer::claimed() const {
  claim_reads(ClaimKey{this});
  c10::SmallVector<ClaimKey, 8> keys;
  for (const auto *members : {&parameters, &buffers})
    for (const Member &each : *members)
      keys.push_back(each.tensor.unsafeGetTensorImpl());
  if (!keys.empty())
    claim_reads(keys);
  return *this;
}

[[gnu::noinline]] const Tensor &Layer::tensor(std::string_view member) const {
  static const Tensor &none = *new Tensor;
  for (const auto *members : {&parameters, &buffers})
    for (const Member &each : *members)
      if (each.name == member)
        return or_stand_in(each.tensor);
  if (children.empty() || !innermost_run || innermost_run->module.get() != this)
    return none;
  for (const Member &each : innermost_run->computed_)
    if (each.name == member)
      return each.tensor;
  Tensor computed = compute_parametrized(*this, member);
  return computed.defined()
             ? innermost_run->computed_.emplace_back(Member{std::string(member), computed}).tensor
             : none;
}

[[gnu::noinline]] MaybeTensor Layer::maybe(std::string_view member) const {
  const Tensor &found = tensor(member);
  return found.defined() ? found : MaybeTensor();
}

[[gnu::noinline]] const Child *Layer::find_child(std::string_view member) const {
  for (const Child &each : children)
    if (each.name == member)
      return &each;
  return nullptr;
}

[[gnu::noinline]] const Module &Layer::child(std::string_view member) const {
  const Child *found = find_child(member);
  if (!found)
    refuse({"it has no child '", member, "'"});
  return found->module;
}

void Layer::require_free(const std::string &member) const {
  if (member.empty() || member.find('.') != std::string::npos)
    reject({"'", member, "' cannot be a name, which is not empty and has no dot"});
  if (places.count(member))
    refuse(
        {"it has a '", member, "' already; set_child, set_parameter and set_buffer replace one"});
}

[[gnu::noinline]] Tensor Layer::new_parameter(std::string_view member, at::IntArrayRef shape,
                                              const ClassArguments &given) {
  Tensor made = as_parameter(at::empty(shape, given.options), true);
  keep_parameter(member, made);
  return made;
}

[[gnu::noinline]] void Layer::keep_parameter(std::string_view member, const Tensor &parameter) {
  parameters.push_back({std::string(member), parameter});
  places[std::string(member)] = parameters.size() - 1;
}

[[gnu::noinline]] void Layer::keep_buffer(std::string_view member, const Tensor &buffer) {
  if (!buffer.defined())
    return;
  buffers.push_back({std::string(member), buffer});
  places[std::string(member)] = buffers.size() - 1;
}

[[gnu::noinline]] void Layer::refuse(TextParts problem) const {
  reject({name, ": ", format_text(problem)});
}

[[gnu::noinline]] void Layer::require_dims(const Tensor &input, int64_t least, int64_t most,
                                           const char *what) const {
  if (input.dim() >= least && input.dim() <= most)
    return;
  std::string others = most == least       ? ""
                       : most == least + 1 ? format_text({" or ", most})
                                           : " or more";
  refuse({what, " needs ", least, others, " dimensions, but has the shape ", input.sizes()});
}

[[gnu::noinline]] void Layer::require_shape(const Tensor &given, at::IntArrayRef shape,
                                            const char *what) const {
  if (given.sizes() != shape)
    refuse({what, " needs the shape ", shape, ", not ", given.sizes()});
}

[[gnu::noinline]] void Layer::require_none(const Tensor &wrong, TextParts problem) const {
  if (is_recording())
    at::_assert_async(wrong.any().logical_not(), format_text({name, ": ", format_text(problem)}));
  else if (wrong.any().item<bool>())
    refuse(problem);
}

[[gnu::noinline]] void require_method(const Layer &layer, std::string_view method) {
  const Class &kind = layer.kind;
  if (method == "forward" ? kind.forward != nullptr : method == kind.method)
    return;
  if (!kind.forward && !*kind.method)
    fail(ATB_KIND_TYPE,
         format_text({layer.name, " has no ", method,
                      ": it only holds its members, which the program's own code runs"}));
  fail(ATB_KIND_TYPE,
       format_text({layer.name, " is run with ", kind.forward ? "forward" : "",
                    kind.forward && *kind.method ? " or " : "", kind.method, ", not ", method}));
}

Running::Running(Module layer, std::string_view method)
    : module(std::move(layer)), outer_(innermost_run) {
  const Layer &own = module->claimed();
  require_method(own, method);
  host_code_ = own.host_code;
  if ((own.training && !own.buffers.empty()) || host_code_ ||
      (own.has("inplace") && own.flag("inplace")))
    this_thread().call_flags |= kChangedState;
  if (is_recording() && !outer_ && !own.is_for_one_call)
    name_for_recording(own, path());
  innermost_run = this;
}

Running::Running(Module layer, std::string_view method, const Tensor &given)
    : Running(std::move(layer), method) {
  input = given;
  if (host_code_)
    for (const auto &hook : host_code_->before)
      if (MaybeTensor other = hook.second(module, input); is_given(other))
        input = *other;
}

Tensor Running::finish(Tensor output) const {
  output = checked_against_meta(*module, std::move(output));
  if (host_code_)
    for (const auto &hook : host_code_->after)
      if (MaybeTensor other = hook.second(module, input, output); is_given(other))
        output = *other;
  return output;
}

Running::~Running() {
  innermost_run = outer_;
  if (std::uncaught_exceptions() == exceptions_ || module->is_for_one_call)
    return;
  note_error_place([&] {
    return path().empty() ? module->name
                          : format_text({"the layer '", path(), "', of class ", module->name});
  });
}

std::string Running::path() const {
  return path_of(*module, [&](const Layer &parent) {
    const Running *run = outer_;
    while (run && run->module.get() != &parent)
      run = run->outer_;
    return run != nullptr;
  });
}

std::pair<std::string, std::string> Running::describe_innermost() {
  const Running *run = innermost_run;
  if (run && run->module->is_for_one_call)
    run = run->outer_;
  return run ? std::pair(run->path(), run->module->name) : std::pair(std::string(), std::string());
}

[[gnu::noinline]] Tensor module_forward(const Module &self, const Tensor &input) {
  Running run(self, "forward", input);
  Tensor own = run.input;
  return run.finish(run.module->kind.forward(*run.module, own));
}

[[gnu::noinline]] Tensor combine(const Module &module, std::string_view method,
                                 at::TensorList inputs) {
  Running run(module, method, inputs[0]);
  c10::SmallVector<Tensor, 4> own(inputs.begin(), inputs.end());
  own[0] = run.input;
  return run.finish(run.module->kind.combine(*run.module, own));
}

} // namespace atb::nn
