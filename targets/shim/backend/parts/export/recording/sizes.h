// The sizes that differ between the examples, and new inputs at other sizes and with other values.
#pragma once

#include "../expression.h"
#include "tape.h"

namespace atb::program {

// Dimensions that agree in every example share one of these.
struct Symbol {
  std::vector<int64_t> by_example;
  size_t input; // where it first appears
  size_t dimension;
  Optional<Expression> derived = {}; // from other symbols

  int64_t least() const { return *std::min_element(by_example.begin(), by_example.end()); }
  int64_t most() const { return *std::max_element(by_example.begin(), by_example.end()); }
  std::string describe() const { return c10::str("dimension ", dimension, " of input ", input); }
};

using Setting = std::vector<int64_t>; // a size for each symbol

class DynamicSizes {
public:
  // It fails unless the examples agree in all but their sizes.
  explicit DynamicSizes(const std::vector<Tensors> &examples);

  // A size of an input: a constant, or a formula whose variables are the symbols.
  Expression size_of(size_t input, size_t dimension) const;

  // The largest example's.
  Setting usual() const;
  Setting setting_of(const Tensors &inputs) const;

  // They repeat the values of the largest example, which are the likeliest to be valid. Nothing if
  // a derived size would be below 1.
  Optional<Tensors> inputs_at(const Setting &setting) const;

  // The formulas of other symbols that give this one in every example.
  std::vector<Expression> relations_for(size_t symbol) const;

  std::vector<Symbol> symbols;

private:
  const std::vector<Tensors> &examples_;
  size_t largest_ = 0;
  std::vector<std::vector<Optional<size_t>>> symbol_at_; // by input and dimension
};

// Inputs of the same shapes with other values, from the most changed to the least.
std::vector<Tensors> variations_of(const Tensors &inputs);

} // namespace atb::program
