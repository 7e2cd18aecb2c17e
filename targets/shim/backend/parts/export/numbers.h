// Python's arithmetic on sizes and other plain numbers, as nodes, shapes and guards all use it.
#pragma once

#include <c10/core/Scalar.h>
#include <c10/util/ArrayRef.h>

#include <string_view>

namespace atb::program {

using Number = c10::Scalar; // a bool, an integer or a float
using Numbers = c10::ArrayRef<Number>;

struct NumberFunction {
  // Its names, separated by spaces: as a node's target, in SymPy, and then any others.
  std::string_view names;
  const char *symbol; // in Python, or null
  size_t operands;    // kTwoOrMore, or else exactly so many
  Number (*apply)(Numbers);

  static constexpr size_t kTwoOrMore = 0;

  std::string_view target() const;
  std::string_view sympy_name() const;
  bool takes(size_t count) const { return operands ? count == operands : count >= 2; }
};

// By any of its names, or by its symbol. Null if there is none for that many operands.
const NumberFunction *find_number_function(std::string_view name, size_t operands);

// It throws std::domain_error on an overflow or a division by zero.
Number compute(const NumberFunction &function, Numbers operands);

bool is_true(const Number &number);
bool is_same_number(const Number &a, const Number &b);
std::string number_text(const Number &number);

} // namespace atb::program
