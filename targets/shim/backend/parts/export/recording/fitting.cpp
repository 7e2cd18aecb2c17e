#include "fitting.h"

#include <c10/util/bit_cast.h>

#include <set>

namespace atb::program {
namespace {

constexpr size_t kMostSizesInProducts = 24;

template <class T> bool varies(const std::vector<T> &series) {
  return std::adjacent_find(series.begin(), series.end(), std::not_equal_to<>()) != series.end();
}

Expression with(const char *symbol, const Expression &left, const Number &right) {
  return call_of(symbol, {left, constant_of(right)});
}

// Searches the formulas over the first few varying sizes, the simplest first.
class Fitter {
public:
  Fitter(const std::vector<VaryingSize> &sizes, size_t value_count, size_t runs) : runs_(runs) {
    for (const VaryingSize &size : sizes)
      if (size.value < value_count) {
        terms_.push_back(variable_at(terms_.size()));
        for (size_t run = 0; run < runs; run++)
          runs_[run].push_back(Number(size.by_run[run]));
      }
  }

  Optional<Expression> integer(const Series &wanted) const {
    for (const Expression &term : terms_)
      if (series_of(term) == wanted)
        return term;
    for (const auto &terms : {terms_, compound_terms()})
      for (const Expression &term : terms)
        if (auto found = linear(term, wanted))
          return found;
    return {};
  }

  // With the varying size that it is of.
  Optional<std::pair<size_t, StepFit>> in_steps(const Series &wanted) const {
    for (const Expression &term : terms_)
      if (auto found = fit_steps(term, series_of(term), wanted))
        return std::pair(*term.variable, *found);
    return {};
  }

  Optional<Expression> real(const std::vector<double> &wanted) const {
    for (const auto &terms : {terms_, compound_terms()})
      for (const Expression &term : terms) {
        Expression size = call_of("ToFloat", {term}), root = call_of("torch._sym_sqrt", {size});
        for (const Expression &x : {size, root, with("**", size, -0.5)})
          for (size_t run = 0; run < runs_.size(); run++) {
            double y = wanted[run], at = evaluate(x, runs_[run]).value_or(0).toDouble();
            for (const Expression &formula :
                 {x, with("*", x, y / at), with("/", x, std::round(at / y)),
                  call_of("/", {constant_of(y * at), x})})
              if (gives(formula, wanted))
                return formula;
          }
      }
    return {};
  }

private:
  Series series_of(const Expression &term) const {
    Series series;
    for (const Bindings &run : runs_)
      series.push_back(evaluate(term, run).value_or(0).toLong());
    return series;
  }

  bool gives(const Expression &formula, const std::vector<double> &wanted) const {
    return std::equal(runs_.begin(), runs_.end(), wanted.begin(),
                      [&](const Bindings &run, double y) {
                        Optional<Number> value = evaluate(formula, run);
                        return value && value->toDouble() == y;
                      });
  }

  std::vector<Expression> compound_terms() const {
    std::vector<Expression> pairs, triples;
    size_t count = std::min(terms_.size(), kMostSizesInProducts);
    for (size_t i = 0; i < count; i++)
      for (size_t j = i; j < count; j++) {
        pairs.push_back(call_of("*", {terms_[i], terms_[j]}));
        for (size_t k = j; k < count; k++)
          triples.push_back(call_of("*", {pairs.back(), terms_[k]}));
        for (int64_t factor = -3; j > i && factor <= 3; factor++)
          if (factor)
            pairs.push_back(
                call_of("+", {terms_[i], factor == 1 ? terms_[j] : with("*", terms_[j], factor)}));
      }
    pairs.insert(pairs.end(), triples.begin(), triples.end());
    return pairs;
  }

  // A multiple of the term, plus a constant. Any two points lie on a line, so it takes a third to
  // confirm a factor.
  Optional<Expression> linear(const Expression &term, const Series &wanted) const {
    Series x = series_of(term);
    auto other = static_cast<size_t>(
        std::find_if(x.begin(), x.end(), [&](int64_t each) { return each != x[0]; }) - x.begin());
    if (other == x.size())
      return {};
    auto at = [&](const Expression &formula) {
      return evaluate(formula, runs_[0]).value_or(0).toLong();
    };
    int64_t factor =
        at(with("//", with("-", constant_of(wanted[other]), wanted[0]), x[other] - x[0]));
    Expression formula = factor == 1 ? term : with("*", term, factor);
    if (int64_t rest = at(call_of("-", {constant_of(wanted[0]), formula})))
      formula = with("+", formula, rest);
    bool is_confirmed = std::set<int64_t>(x.begin(), x.end()).size() > 2 || factor == 1;
    return is_confirmed && series_of(formula) == wanted ? formula : Optional<Expression>();
  }

  std::vector<Expression> terms_;
  std::vector<Bindings> runs_;
};

// For each tape, the first value that has each number.
std::vector<std::vector<const TapeValue *>> by_number(const std::vector<const Tape *> &tapes) {
  std::vector<std::vector<const TapeValue *>> all(tapes.size());
  for (size_t run = 0; run < tapes.size(); run++)
    for (const TapeValue &value : tapes[run]->values)
      if (value.number == all[run].size())
        all[run].push_back(&value);
  return all;
}

// Nothing if some run has another number of dimensions there.
Optional<Series> sizes_of(const std::vector<std::vector<const TapeValue *>> &values,
                          const TapeValue &value, size_t dimension) {
  Series series;
  for (const auto &run : values) {
    if (run[value.number]->sizes.size() != value.sizes.size())
      return {};
    series.push_back(run[value.number]->sizes[dimension]);
  }
  return series;
}

} // namespace

Fits fit_numbers(const std::vector<const Tape *> &tapes) {
  const Tape &first = *tapes[0];
  auto values = by_number(tapes);
  Fits fits;
  std::set<Series> seen;
  for (size_t value = 0; value < first.values.size(); value++)
    for (size_t dimension = 0; dimension < first.values[value].sizes.size(); dimension++)
      if (auto series = sizes_of(values, first.values[value], dimension);
          series && varies(*series) && seen.insert(*series).second)
        fits.sizes.push_back({value, static_cast<int64_t>(dimension), *series});

  std::vector<std::vector<const TapeCall *>> calls;
  calls.reserve(tapes.size());
  for (const Tape *tape : tapes)
    calls.push_back(tape->main_calls());
  std::map<std::pair<Series, bool>, Expression> known;
  for (size_t i = 0; i < calls[0].size(); i++) {
    std::vector<std::vector<const Operand *>> numbers;
    numbers.reserve(calls.size());
    for (const auto &run : calls)
      numbers.push_back(numbers_in(run[i]->arguments));
    for (size_t j = 0; j < numbers[0].size(); j++) {
      bool is_real = numbers[0][j]->constant.isDouble();
      Series bits;
      std::vector<double> reals;
      runtime::Strings texts;
      for (const auto &run : numbers) {
        reals.push_back(run[j]->constant.toScalar().toDouble());
        bits.push_back(is_real ? c10::bit_cast<int64_t>(reals.back()) : run[j]->constant.toInt());
        texts.push_back(
            c10::str(run[j]->constant, " for ", describe_shapes(tapes[texts.size()]->inputs)));
      }
      if (!varies(bits))
        continue;
      if (!known.count({bits, is_real})) {
        Fitter fitter(fits.sizes, calls[0][i]->values_before, tapes.size());
        Optional<Expression> formula = is_real ? fitter.real(reals) : fitter.integer(bits);
        // Only an input's size can be chosen for another run.
        if (auto steps = formula || is_real ? Optional<std::pair<size_t, StepFit>>()
                                            : fitter.in_steps(bits)) {
          bool is_an_inputs = fits.sizes[steps->first].value < first.inputs.size();
          formula = is_an_inputs || !steps->second.has_rivals ? steps->second.formula : formula;
          for (const Series &sizes :
               is_an_inputs ? steps->second.sizes_to_try : std::vector<Series>())
            fits.doubts.emplace_back(steps->first, sizes);
        }
        if (!formula)
          refuse_export(describe_call(first, *calls[0][i]),
                        ", takes a number that differs between runs, and no simple formula of the "
                        "sizes gives it. It was ",
                        c10::Join("; ", texts));
        known.emplace(std::pair(bits, is_real), *formula);
      }
      fits.numbers.emplace(numbers[0][j], known.at({bits, is_real}));
    }
  }

  Fitter from_inputs(fits.sizes, first.inputs.size(), tapes.size());
  for (size_t output : first.outputs) {
    const TapeValue &value = first.values[output];
    auto &shape = fits.output_shapes.emplace_back(value.sizes.size());
    for (size_t dimension = 0; !value.has_data_dependent_size && dimension < shape.size();
         dimension++)
      if (auto series = sizes_of(values, value, dimension))
        shape[dimension] =
            varies(*series) ? from_inputs.integer(*series) : constant_of(value.sizes[dimension]);
  }
  return fits;
}

} // namespace atb::program
