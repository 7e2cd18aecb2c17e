// Chooses the inputs that a function is run on, until a recording of it is confirmed.
#include "runs.h"

#include <numeric>

namespace atb::program {
namespace {

// A run far from the examples shows what depends on a size only in steps. It is made if its results
// stay below this many elements, even if they grow with the square of the size.
constexpr int64_t kFarSizes[] = {521, 67};
constexpr double kMostElementsOfFarRun = 1 << 28;
constexpr int kMostRoundsOfDoubt = 40;

class Exporter {
public:
  Exporter(const runtime::TensorFunction &function, const std::vector<Tensors> &examples)
      : examples_(examples), sizes_(examples), runs_(function, sizes_),
        near_(sizes_.symbols.size()) {}

  ExportedModel result() {
    for (const Tensors &example : examples_)
      runs_.add_example(example);
    vary_values();
    size_t replayed = runs_.tapes.size();
    vary_sizes();
    for (int round = 0; settle_a_doubt(); round++)
      if (round == kMostRoundsOfDoubt)
        refuse_export("it computes a number from a size in a way that ", runs_.tapes.size(),
                      " runs did not tell");
    runs_.fit();
    std::shared_ptr<Model> model = runs_.build();
    for (size_t i = 0; i < runs_.tapes.size(); i++)
      if ((i < replayed || i + 1 == runs_.tapes.size()) && !runs_.agrees(*model, runs_.tapes[i]))
        refuse_export(
            "its recording gives other results than it does for the inputs ",
            describe_shapes(runs_.tapes[i].inputs),
            ". It may write to a tensor other than through operators, or leave one uninitialised");
    std::vector<size_t> never_one = find_never_one(*model);
    return never_one.empty() ? model : runs_.build(never_one);
  }

private:
  // What another task computes from an input would otherwise pass for a constant.
  void vary_values() {
    std::vector<Tensors> variations = variations_of(examples_[0]);
    for (const Tensors &inputs : variations)
      if (runs_.try_to_add(inputs, &inputs != &variations.back()))
        return;
    refuse_export("it fails when it is run again: ", runs_.last_error);
  }

  Optional<Tensors> inputs_with(size_t symbol, int64_t size) const {
    Setting setting = sizes_.usual();
    setting[symbol] = size;
    return sizes_.inputs_at(setting);
  }

  bool has_had(size_t symbol, int64_t size) const {
    return std::any_of(runs_.tapes.begin(), runs_.tapes.end(), [&](const Tape &tape) {
      return sizes_.setting_of(tape.inputs)[symbol] == size;
    });
  }

  // Runs at the first of the sizes that is new and that the function takes, and returns it or 0.
  int64_t run_at_one_of(size_t symbol, const Series &candidates, bool is_careful = true) {
    for (int64_t size : candidates)
      if (size > 1 && !has_had(symbol, size) &&
          runs_.try_to_add(inputs_with(symbol, size), is_careful))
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

  int64_t run_near(size_t symbol, bool is_careful = true) {
    int64_t least = sizes_.symbols[symbol].least(), most = sizes_.symbols[symbol].most(),
            step = step_of(symbol);
    return run_at_one_of(symbol,
                         {most + 1, least - 1, (least + most) / 2, most + 2, least - 2, least + 1,
                          most + step, least - step, most + 2 * step, 2 * most},
                         is_careful);
  }

  void run_far(size_t symbol) {
    double elements = 0;
    for (const TapeValue &value : runs_.tapes[0].values)
      elements += static_cast<double>(c10::multiply_integers(value.sizes));
    int64_t most = sizes_.symbols[symbol].most(),
            step = (near_[symbol] - most) % step_of(symbol) ? 1 : step_of(symbol);
    double first = static_cast<double>(std::max<int64_t>(sizes_.symbols[symbol].by_example[0], 1));
    std::vector<int64_t> candidates;
    for (int64_t size : kFarSizes)
      if (size > 2 * most &&
          elements * std::pow(static_cast<double>(size) / first, 2) < kMostElementsOfFarRun)
        candidates.push_back(size - (size - most) % step);
    candidates.push_back(2 * most + 1 - (most + 1) % step);
    run_at_one_of(symbol, candidates);
  }

  bool is_stuck(size_t symbol) const { return !near_[symbol] && !sizes_.symbols[symbol].derived; }

  // A size that cannot change alone may follow from others, as a mask's does from a cache's.
  bool relate(bool is_careful) {
    for (size_t symbol = near_.size(); symbol--;)
      for (const Expression &formula :
           is_stuck(symbol) ? sizes_.relations_for(symbol) : std::vector<Expression>()) {
        sizes_.symbols[symbol].derived = formula;
        bool has_freed = false;
        each_variable(formula, [&](size_t source) {
          has_freed |= is_stuck(source) && (near_[source] = run_near(source, is_careful));
        });
        if (has_freed)
          return true;
        sizes_.symbols[symbol].derived.reset();
      }
    return false;
  }

  // Each size changes alone, so that the formulas can tell them apart, and at last all do at once.
  void vary_sizes() {
    for (bool is_careful : {true, false}) {
      for (size_t symbol = 0; symbol < near_.size(); symbol++)
        near_[symbol] = is_stuck(symbol) ? run_near(symbol, is_careful) : near_[symbol];
      while (relate(is_careful)) {
      }
    }
    Setting last = sizes_.usual();
    for (size_t symbol = 0; symbol < near_.size(); symbol++) {
      if (is_stuck(symbol))
        refuse_export(sizes_.symbols[symbol].describe(),
                      " differs between the examples, but the function fails at every new size "
                      "that was tried: ",
                      runs_.last_error);
      if (sizes_.symbols[symbol].derived)
        continue;
      run_far(symbol);
      int64_t second = run_near(symbol);
      last[symbol] = second ? second : near_[symbol];
    }
    if (near_.size() > 1)
      runs_.try_to_add(sizes_.inputs_at(last), true);
  }

  // Formulas that differ only at sizes which the function does not take are equally good.
  bool settle_a_doubt() {
    Fits fits = runs_.fit();
    for (const auto &[size, candidates] : fits.doubts) {
      const VaryingSize &varying = fits.sizes[size];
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

  // Code often treats a size of 1 apart, and then the recording must not take it.
  std::vector<size_t> find_never_one(Model &model) {
    std::vector<size_t> found;
    for (size_t symbol = 0; symbol < sizes_.symbols.size(); symbol++)
      if (!sizes_.symbols[symbol].derived && !has_had(symbol, 1) &&
          !runs_.agrees(model, inputs_with(symbol, 1)))
        found.push_back(symbol);
    return found;
  }

  const std::vector<Tensors> &examples_;
  DynamicSizes sizes_;
  Runs runs_;
  Series near_; // for each symbol, a new size that the function took, or 0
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
