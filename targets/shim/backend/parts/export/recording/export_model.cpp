// Runs a function on its examples and on other inputs, until a recording of it is confirmed.
#include "../../weights/formats.h"
#include "../../weights/save.h"
#include "../model.h"
#include "../reading.h"
#include "writing.h"

#include <ATen/Context.h>
#include <c10/core/GradMode.h>

#include <deque>
#include <numeric>
#include <set>

namespace atb::program {
namespace {

// A run far from the examples shows what depends on a size only in steps. It is made if its results
// stay below this many elements, even if they grow with the square of the size.
constexpr int64_t kFarSizes[] = {521, 67};
constexpr double kMostElementsOfFarRun = 1 << 28;
constexpr int kMostRoundsOfDoubt = 40;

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

class Exporter {
public:
  Exporter(const runtime::TensorFunction &function, const std::vector<Tensors> &examples)
      : function_(function), examples_(examples), sizes_(examples) {}

  ExportedModel result() {
    for (const Tensors &example : examples_)
      add(record(function_, example));
    for (const Tensors &inputs : variations_of(examples_[0]))
      if (try_to_add(inputs))
        break;
    if (tapes_.size() == examples_.size())
      refuse_export("it fails when it is run again: ", last_error_);
    size_t replayed = tapes_.size();
    vary_sizes();
    for (int round = 0; fit(), settle_a_doubt(); round++)
      if (round == kMostRoundsOfDoubt)
        refuse_export("it computes a number from a size in a way that ", tapes_.size(),
                      " runs did not tell");
    std::shared_ptr<Model> model = build({});
    for (size_t i = 0; i < tapes_.size(); i++)
      if (i < replayed || i + 1 == tapes_.size())
        if (!agrees(*model, tapes_[i]))
          refuse_export("its recording gives other results than it does for inputs of ",
                        describe_shapes(tapes_[i].inputs),
                        ". It may write to a tensor other than through operators, or leave one "
                        "uninitialised");
    std::vector<size_t> never_one = find_never_one(*model);
    return never_one.empty() ? model : build(never_one);
  }

private:
  void add(Tape tape) {
    if (std::string difference = tapes_.empty() ? "" : difference_between(tapes_[0], tape);
        !difference.empty())
      throw Refusal(difference);
    tapes_.push_back(std::move(tape));
  }

  // Inputs that the examples did not have may be ones that the function does not take.
  Optional<Tape> try_to_record(const Optional<Tensors> &inputs) {
    try {
      return inputs ? record(function_, *inputs) : Optional<Tape>();
    } catch (const Refusal &) {
      throw;
    } catch (...) {
      last_error_ = text_of_current_error();
      return {};
    }
  }

  bool try_to_add(const Optional<Tensors> &inputs) {
    Optional<Tape> tape = try_to_record(inputs);
    if (tape)
      add(std::move(*tape));
    return tape.has_value();
  }

  Optional<Tensors> inputs_with(size_t symbol, int64_t size) const {
    Setting setting = sizes_.usual();
    setting[symbol] = size;
    return sizes_.inputs_at(setting);
  }

  // Runs at the first of the sizes that is new and that the function takes, and returns it or 0.
  int64_t run_at_one_of(size_t symbol, const std::vector<int64_t> &candidates) {
    for (int64_t size : candidates)
      if (size > 1 && tried_.emplace(symbol, size).second &&
          !std::count(sizes_.symbols[symbol].by_example.begin(),
                      sizes_.symbols[symbol].by_example.end(), size) &&
          try_to_add(inputs_with(symbol, size)))
        return size;
    return 0;
  }

  // The examples may all be multiples of something, such as the size of a patch.
  int64_t step_of(size_t symbol) const {
    int64_t step = 0;
    for (int64_t size : sizes_.symbols[symbol].by_example)
      step = std::gcd(step, size - sizes_.symbols[symbol].least());
    return step;
  }

  int64_t run_near(size_t symbol) {
    int64_t least = sizes_.symbols[symbol].least(), most = sizes_.symbols[symbol].most(),
            step = step_of(symbol);
    return run_at_one_of(symbol, {most + 1, least - 1, (least + most) / 2, most + 2, least - 2,
                                  least + 1, most + step, least - step, most + 2 * step, 2 * most});
  }

  void run_far(size_t symbol, int64_t near) {
    double elements = 0;
    for (const TapeValue &value : tapes_[0].values)
      elements += static_cast<double>(c10::multiply_integers(value.sizes));
    int64_t most = sizes_.symbols[symbol].most(),
            step = (near - most) % step_of(symbol) ? 1 : step_of(symbol);
    double first = static_cast<double>(std::max<int64_t>(sizes_.symbols[symbol].by_example[0], 1));
    std::vector<int64_t> candidates;
    for (int64_t size : kFarSizes)
      if (size > 2 * most &&
          elements * std::pow(static_cast<double>(size) / first, 2) < kMostElementsOfFarRun)
        candidates.push_back(size - (size - most) % step);
    candidates.push_back(2 * most + 1 - (most + 1) % step);
    run_at_one_of(symbol, candidates);
  }

  // A size that cannot change alone may follow from others, as a mask's does from a cache's.
  bool relate(std::vector<int64_t> &near) {
    auto is_stuck = [&](size_t symbol) { return !near[symbol] && !sizes_.symbols[symbol].derived; };
    for (size_t symbol = near.size(); symbol--;)
      for (const Expression &formula :
           is_stuck(symbol) ? sizes_.relations_for(symbol) : std::vector<Expression>()) {
        sizes_.symbols[symbol].derived = formula;
        tried_.clear();
        bool has_freed = false;
        each_variable(formula, [&](size_t source) {
          has_freed |= is_stuck(source) && (near[source] = run_near(source));
        });
        if (has_freed)
          return true;
        sizes_.symbols[symbol].derived.reset();
      }
    return false;
  }

  // Each size changes alone, so that the formulas can tell them apart, and at last all do at once.
  void vary_sizes() {
    std::vector<int64_t> near;
    for (size_t symbol = 0; symbol < sizes_.symbols.size(); symbol++)
      near.push_back(run_near(symbol));
    while (relate(near)) {
    }
    Setting last = sizes_.usual();
    for (size_t symbol = 0; symbol < near.size(); symbol++) {
      if (sizes_.symbols[symbol].derived)
        continue;
      if (!near[symbol])
        refuse_export(sizes_.symbols[symbol].describe(),
                      " differs between the examples, but the function fails at every new size "
                      "that was tried: ",
                      last_error_);
      run_far(symbol, near[symbol]);
      int64_t second = run_near(symbol);
      last[symbol] = second ? second : near[symbol];
    }
    if (near.size() > 1)
      try_to_add(sizes_.inputs_at(last));
  }

  // The run that is written has no size of 1, which Python's tools would take for fixed.
  void fit() {
    auto rank = [&](const Tape *tape) {
      Setting setting = sizes_.setting_of(tape->inputs);
      return std::pair(
          std::all_of(setting.begin(), setting.end(), [](int64_t size) { return size > 1; }),
          tape->calls.size());
    };
    ordered_.clear();
    for (const Tape &tape : tapes_)
      ordered_.push_back(&tape);
    std::stable_sort(ordered_.begin(), ordered_.end(),
                     [&](const Tape *a, const Tape *b) { return rank(a) > rank(b); });
    fits_ = fit_numbers(ordered_);
  }

  // Formulas that differ only at sizes which the function does not take are equally good.
  bool settle_a_doubt() {
    for (const auto &[size, candidates] : fits_.doubts) {
      const VaryingSize &varying = fits_.sizes[size];
      Optional<size_t> symbol =
          sizes_.size_of(varying.value, static_cast<size_t>(varying.dimension)).variable;
      if (!symbol)
        refuse_export(
            "it divides a size that follows from others, in a way that no run can confirm");
      if (run_at_one_of(*symbol, candidates))
        return true;
    }
    return false;
  }

  std::shared_ptr<Model> build(const std::vector<size_t> &never_one) const {
    const Tape &tape = *ordered_[0];
    auto [document, members] = write_program(tape, *ordered_[1], fits_, sizes_, never_one);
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
  static Optional<Tensors> replay(Model &model, const Tape &tape) {
    ModeGuard guard(this_thread(), c10::GradMode::is_enabled() ? 0 : ATB_MODE_NO_GRAD);
    Optional<Tensors> results;
    try {
      results = copies_of(model.run(copies_of(tape.inputs)));
    } catch (...) {
      text_of_current_error();
    }
    undo_writes(tape.backups);
    return results;
  }

  // Where it draws random numbers, only its calls can be compared.
  bool agrees(Model &model, const Tape &tape) const {
    auto state = [&] {
      at::Generator generator = at::globalContext().defaultGenerator(model.device);
      std::lock_guard<std::mutex> lock(generator.mutex());
      return generator.get_state();
    };
    auto may_draw = [](const TapeCall &call) {
      return call.op.hasTag(at::Tag::nondeterministic_seeded);
    };
    Tensor before =
        std::any_of(tape.calls.begin(), tape.calls.end(), may_draw) ? state() : Tensor();
    Optional<Tensors> results = replay(model, tape);
    if (!results || are_close(*results, tape.results))
      return results.has_value();
    return before.defined() && !before.equal(state()) &&
           difference_between(tapes_[0], tape).empty();
  }

  // Code often treats a size of 1 apart, and then the recording must not take it.
  std::vector<size_t> find_never_one(Model &model) {
    std::vector<size_t> found;
    for (size_t symbol = 0; symbol < sizes_.symbols.size(); symbol++) {
      const auto &known = sizes_.symbols[symbol].by_example;
      if (sizes_.symbols[symbol].derived || std::count(known.begin(), known.end(), 1))
        continue;
      Optional<Tape> tape;
      try {
        tape = try_to_record(inputs_with(symbol, 1));
      } catch (const Refusal &) { // NOLINT(bugprone-empty-catch): it is refused only at that size
      }
      if (!tape || !agrees(model, *tape))
        found.push_back(symbol);
    }
    return found;
  }

  const runtime::TensorFunction &function_;
  const std::vector<Tensors> &examples_;
  DynamicSizes sizes_;
  std::deque<Tape> tapes_;
  std::vector<const Tape *> ordered_; // the one that is written comes first
  Fits fits_;
  std::set<std::pair<size_t, int64_t>> tried_;
  std::string last_error_;
};

} // namespace
} // namespace atb::program

namespace atb::runtime {

// What is made in inference mode could not be trained later.
ExportedModel export_model(const TensorFunction &function,
                           const std::vector<std::vector<Tensor>> &examples) try {
  ModeGuard guard(this_thread(), current_modes() & ~atb_modes{ATB_MODE_INFERENCE});
  return program::Exporter(function, examples).result();
} catch (const program::Refusal &refusal) {
  fail(ATB_KIND_VALUE, std::string("the function cannot be exported: ") + refusal.what());
}

} // namespace atb::runtime
