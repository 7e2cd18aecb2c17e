// A number that the host computed from a shape reaches a call as a plain number. Where it differs
// between runs, this finds the formula.
#pragma once

#include "steps.h"
#include "tape.h"

#include <map>

namespace atb::program {

// A size that differs between runs. Of several that always agree, the first stands for all.
struct VaryingSize {
  size_t value;
  int64_t dimension;
  Series by_run;
};

// The variables of these formulas are the varying sizes.
struct Fits {
  std::vector<VaryingSize> sizes;
  std::map<const Operand *, Expression> numbers;                // of the first tape
  std::vector<std::vector<Optional<Expression>>> output_shapes; // from the inputs' sizes alone
  std::vector<std::pair<size_t, Series>> doubts; // a varying size, and values of it that would tell
};

// The tapes have the same calls. It refuses a number that no formula fits in all of them.
Fits fit_numbers(const std::vector<const Tape *> &tapes);

} // namespace atb::program
