#include "expression.h"

#include "../../functions/source.h"

#include <c10/util/StringUtil.h>

namespace atb::program {

Expression call_of(std::string_view name, std::vector<Expression> operands) {
  const NumberFunction *function = find_number_function(name, operands.size());
  if (!function)
    refuse_content("there is no function ", name, " of ", operands.size(), " numbers");
  return {function, std::move(operands)};
}

Optional<Number> evaluate(const Expression &expression, const Bindings &bindings) try {
  if (!expression.function)
    return expression.variable ? bindings[*expression.variable] : expression.constant;
  std::vector<Number> operands;
  for (const Expression &operand : expression.operands) {
    Optional<Number> value = evaluate(operand, bindings);
    if (!value)
      return {};
    if (expression.function->sympy_name() == "Where") // the other branch may divide by zero
      return evaluate(expression.operands[is_true(*value) ? 1 : 2], bindings);
    operands.push_back(*value);
  }
  return compute(*expression.function, operands);
} catch (const std::exception &) {
  return {};
}

void each_variable(const Expression &expression, c10::function_ref<void(size_t)> visit) {
  if (expression.variable)
    visit(*expression.variable);
  for (const Expression &operand : expression.operands)
    each_variable(operand, visit);
}

std::string python_text(const Expression &expression, NameVariable name) {
  if (!expression.function)
    return expression.variable ? name(*expression.variable) : number_text(expression.constant);
  const char *symbol = expression.operands.size() > 1 ? expression.function->symbol : nullptr;
  std::vector<std::string> parts;
  for (const Expression &operand : expression.operands) {
    bool is_wrapped = symbol && operand.function && operand.function->symbol;
    parts.push_back(
        c10::str(is_wrapped ? "(" : "", python_text(operand, name), is_wrapped ? ")" : ""));
  }
  if (symbol)
    return c10::Join(c10::str(" ", symbol, " "), parts);
  return c10::str(std::string(expression.function->sympy_name()), "(", c10::Join(", ", parts), ")");
}

std::string sympy_text(const Expression &expression, NameVariable name) {
  if (!expression.function)
    return expression.variable ? name(*expression.variable)
                               : "Integer(" + number_text(expression.constant) + ")";
  std::vector<std::string> parts;
  for (const Expression &operand : expression.operands)
    parts.push_back(sympy_text(operand, name));
  return c10::str(std::string(expression.function->sympy_name()), "(", c10::Join(", ", parts), ")");
}

} // namespace atb::program
