// Fits the formulas that go in steps: a quotient or a remainder of one size.
#pragma once

#include "../expression.h"

namespace atb::program {

using Series = std::vector<int64_t>; // a number in each run

struct StepFit {
  Expression formula;
  // A few runs leave it in doubt where the steps are. Each list has sizes of which one would tell.
  std::vector<Series> sizes_to_try;
  bool has_rivals; // other formulas fit as well, and differ at some size
};

Optional<StepFit> fit_steps(const Expression &term, const Series &sizes, const Series &wanted);

} // namespace atb::program
