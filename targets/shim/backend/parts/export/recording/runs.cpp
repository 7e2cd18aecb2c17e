#include "runs.h"

#include "../../weights/formats.h"
#include "../../weights/save.h"
#include "../reading.h"
#include "writing.h"

#include <ATen/Context.h>
#include <c10/core/GradMode.h>

namespace atb::program {
namespace {

std::string text_of_current_error() {
  atb_error *error = capture_error("");
  std::string message = error->message;
  if (error->internal)
    free_error(error);
  return message;
}

// Kernels that add in parallel may round differently each time.
bool are_close(const Tensors &left, const Tensors &right) {
  return std::equal(
      left.begin(), left.end(), right.begin(), right.end(), [&](const Tensor &a, const Tensor &b) {
        if (a.sizes() != b.sizes() || a.scalar_type() != b.scalar_type())
          return false;
        return have_same_bits(a, b) || ((a.is_floating_point() || a.is_complex()) &&
                                        a.to_dense().allclose(b.to_dense(), 1e-5, 1e-6, true));
      });
}

} // namespace

void Runs::add(Tape tape) {
  if (std::string difference = tapes.empty() ? "" : difference_between(tapes[0], tape);
      !difference.empty())
    throw Refusal(difference);
  tapes.push_back(std::move(tape));
}

void Runs::add_example(const Tensors &inputs) {
  add(record(function_, inputs));
}

Optional<Tape> Runs::try_to_record(const Tensors &inputs) {
  try {
    return record(function_, inputs);
  } catch (const Refusal &) {
    throw;
  } catch (...) {
    last_error = text_of_current_error();
    return {};
  }
}

// A few runs may not be enough for a recording yet.
bool Runs::seems_to_take(const Tensors &inputs) try {
  fit();
  return replay(*build(), inputs).has_value();
} catch (const Refusal &) {
  return true;
}

bool Runs::try_to_add(const Optional<Tensors> &inputs, bool is_careful) {
  Optional<Tape> tape =
      inputs && (!is_careful || seems_to_take(*inputs)) ? try_to_record(*inputs) : Optional<Tape>();
  if (tape)
    add(std::move(*tape));
  return tape.has_value();
}

// The run that is written has no size of 1, which Python's tools would take for fixed.
const Fits &Runs::fit() {
  auto rank = [&](const Tape *tape) {
    Setting setting = sizes_.setting_of(tape->inputs);
    return std::pair(
        std::all_of(setting.begin(), setting.end(), [](int64_t size) { return size > 1; }),
        tape->calls.size());
  };
  ordered_.clear();
  for (const Tape &tape : tapes)
    ordered_.push_back(&tape);
  std::stable_sort(ordered_.begin(), ordered_.end(),
                   [&](const Tape *a, const Tape *b) { return rank(a) > rank(b); });
  return fits_ = fit_numbers(ordered_);
}

std::shared_ptr<Model> Runs::build(const std::vector<size_t> &never_one) const {
  const Tape &tape = *ordered_[0];
  auto [document, members] = write_program(tape, *ordered_.back(), fits_, sizes_, never_one);
  Tensors inputs = copies_of(tape.inputs);
  IValue samples = c10::ivalue::Tuple::create(
      c10::ivalue::Tuple::create(Stack(inputs.begin(), inputs.end())), weights::new_dict());
  Documents documents{
      document.dump(), weights::checkpoint_bytes(samples), {}, home_device(document)};
  for (Member &member : members)
    member.follows_device = member.value.toTensor().device() == documents.home;
  runtime::Strings called;
  for (const TapeCall &call : tape.calls)
    called.push_back(call.op.operator_name().name);
  Program program = read_program(document, members, called);
  c10::Device home = documents.home;
  return std::make_shared<Model>(std::move(program), std::move(members), std::move(documents),
                                 home);
}

// The recording has its own autocast.
Optional<Tensors> Runs::replay(Model &model, const Tensors &inputs) const {
  ModeGuard guard(this_thread(), c10::GradMode::is_enabled() ? 0 : ATB_MODE_NO_GRAD);
  Optional<Tensors> results;
  try {
    results = copies_of(model.run(copies_of(inputs)));
  } catch (...) {
    text_of_current_error();
  }
  undo_writes(ordered_[0]->backups);
  return results;
}

// Where it draws random numbers, only its calls can be compared.
bool Runs::agrees(Model &model, const Tape &tape) const {
  auto state = [&] {
    at::Generator generator = at::globalContext().defaultGenerator(model.device);
    std::lock_guard<std::mutex> lock(generator.mutex());
    return generator.get_state();
  };
  auto may_draw = [](const TapeCall &call) {
    return call.op.hasTag(at::Tag::nondeterministic_seeded);
  };
  Tensor before = std::any_of(tape.calls.begin(), tape.calls.end(), may_draw) ? state() : Tensor();
  Optional<Tensors> results = replay(model, tape.inputs);
  if (!results || are_close(*results, tape.results))
    return results.has_value();
  return before.defined() && !before.equal(state()) && difference_between(tapes[0], tape).empty();
}

bool Runs::agrees(Model &model, const Optional<Tensors> &inputs) try {
  Optional<Tape> tape =
      inputs && replay(model, *inputs) ? try_to_record(*inputs) : Optional<Tape>();
  return tape && agrees(model, *tape);
} catch (const Refusal &) {
  return false;
}

} // namespace atb::program
