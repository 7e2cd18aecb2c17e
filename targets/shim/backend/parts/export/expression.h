// A formula over sizes. A file has these as text, which is parsed here and never evaluated as code.
#pragma once

#include "../../versions.h"
#include "numbers.h"

#include <c10/util/FunctionRef.h>

#include <string>
#include <vector>

namespace atb::program {

// A call if it has a function, else a variable if it has one, and else a constant.
struct Expression {
  const NumberFunction *function = nullptr;
  std::vector<Expression> operands = {};
  Optional<size_t> variable = {};
  Number constant = 0;

  bool is_constant() const { return !function && !variable; }
};

inline Expression constant_of(const Number &number) {
  return {nullptr, {}, {}, number};
}
inline Expression variable_at(size_t index) {
  return {nullptr, {}, index};
}
// By a name that find_number_function knows.
Expression call_of(std::string_view name, std::vector<Expression> operands);

// What a variable stands for in the text: a symbol such as s31, or something about an input, as in
// L['batch']['mask'].size()[0].
struct Reference {
  std::string symbol;
  std::vector<std::string> path = {};
  std::string property = {}; // size, stride or storage_offset; empty for the input itself
  size_t dimension = 0;
};

// Reads both the form of SymPy's srepr and Python's operators. It throws std::invalid_argument.
Expression parse_expression(std::string_view text,
                            c10::function_ref<size_t(const Reference &)> resolve);

using Bindings = std::vector<Optional<Number>>; // by variable

// Nothing if a variable has no value, or the arithmetic fails.
Optional<Number> evaluate(const Expression &expression, const Bindings &bindings);

void each_variable(const Expression &expression, c10::function_ref<void(size_t)> visit);

using NameVariable = c10::function_ref<std::string(size_t)>;
std::string python_text(const Expression &expression, NameVariable name);
std::string sympy_text(const Expression &expression, NameVariable name);

} // namespace atb::program
