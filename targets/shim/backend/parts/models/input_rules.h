// What a compiled model takes for granted about its inputs.
//
// It reads an input of another shape out of bounds. Its own checks, which a variable turns on, are
// no answer: they refuse a batch of one and any other strides. But a package holds the source that
// it was compiled from, and the rules are read from those checks there.
#pragma once

#include <cstdint>
#include <istream>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace atb {

struct DimensionRule {
  std::string size, stride; // expressions over the symbols; empty if the source has none
  int64_t least = 0, most = INT64_MAX;
};

struct InputRule {
  std::string dtype;
  int device_type = -1;
  std::vector<DimensionRule> dimensions;
};

// A symbol is the size of one dimension of one input, or else an expression.
struct Symbol {
  std::string name, expression;
  size_t input = 0, dimension = 0;
};

struct InputRules {
  std::vector<InputRule> inputs; // empty if the source is not as expected
  std::vector<Symbol> symbols;   // each after those that it uses
};

InputRules read_input_rules(std::istream &source);

using Symbols = std::map<std::string, int64_t>;

// Sums and products of numbers and symbols. Nothing if the expression is anything else.
std::optional<int64_t> evaluate(const std::string &expression, const Symbols &symbols);

} // namespace atb
