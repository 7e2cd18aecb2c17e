// A recursive descent over the few forms of Python's expressions that SymPy's printers write.
#include "../../functions/source.h"
#include "expression.h"

#include <charconv>
#include <cmath>

namespace atb::program {
namespace {

// Each operator adds a level to the tree, so this also bounds the depth of every walk.
constexpr int kMostTerms = 1000, kDeepestTerm = 64;

// From the loosest to the tightest. A longer symbol comes before one that it starts with.
const std::vector<std::string_view> &symbols_at(size_t level) {
  static const auto &levels =
      *new std::vector<std::vector<std::string_view>>{{"==", "!=", "<=", ">=", "<", ">"},
                                                      {"|"},
                                                      {"^"},
                                                      {"&"},
                                                      {"<<", ">>"},
                                                      {"+", "-"},
                                                      {"*", "//", "/", "%"},
                                                      {}};
  return levels[level];
}

bool is_in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) || letter == '_';
}

class ExpressionParser {
public:
  ExpressionParser(std::string_view text, c10::function_ref<size_t(const Reference &)> resolve)
      : rest_(text), resolve_(resolve) {}

  Expression whole() {
    Expression result = conditional();
    if (!next_is("") || !rest_.empty())
      refuse();
    return result;
  }

private:
  [[noreturn]] void refuse() const {
    refuse_content(rest_.empty() ? "it ends too soon" : "its form is unknown from character ",
                   rest_.empty() ? "" : std::to_string(read_ + 1));
  }

  std::string_view advance(size_t count) {
    std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    read_ += taken.size();
    return taken;
  }

  bool next_is(std::string_view token) {
    advance(rest_.find_first_not_of(" \n"));
    bool is_word = !token.empty() && is_in_name(token.back());
    return rest_.substr(0, token.size()) == token &&
           !(is_word && rest_.size() > token.size() && is_in_name(rest_[token.size()]));
  }

  bool take(std::string_view token) { return next_is(token) && !advance(token.size()).empty(); }

  void expect(std::string_view token) {
    if (!take(token))
      refuse();
  }

  std::string name() {
    next_is("");
    std::string word(
        advance(std::find_if_not(rest_.begin(), rest_.end(), is_in_name) - rest_.begin()));
    if (word.empty())
      refuse();
    return word;
  }

  std::string quoted() {
    std::string_view quote = next_is("'") ? "'" : "\"";
    expect(quote);
    std::string text(advance(rest_.find(quote)));
    expect(quote);
    return text;
  }

  Expression number(std::string_view &text) {
    int64_t whole = 0;
    auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole);
    auto length = static_cast<size_t>(end - text.data());
    if (error == std::errc() && text.substr(length, 1).find_first_of(".e") != 0) {
      text.remove_prefix(length);
      return constant_of(whole);
    }
    std::istringstream digits(std::string(text.substr(0, 64)) + " ");
    digits.imbue(std::locale::classic());
    double real = 0;
    if (!(digits >> real))
      refuse();
    text.remove_prefix(static_cast<size_t>(digits.tellg()));
    return constant_of(real);
  }

  static Expression choice(Expression condition, Expression if_true, Expression if_false) {
    std::vector<Expression> operands(3);
    operands[0] = std::move(condition);
    operands[1] = std::move(if_true);
    operands[2] = std::move(if_false);
    return call_of("Where", std::move(operands));
  }

  static Expression joined(std::string_view symbol, Expression left, Expression right) {
    std::vector<Expression> operands(2);
    operands[0] = std::move(left);
    operands[1] = std::move(right);
    return call_of(symbol, std::move(operands));
  }

  template <class Parse> Expression deeper(Parse parse) {
    if (++depth_ > kDeepestTerm)
      refuse_content("it is nested more than ", kDeepestTerm, " deep");
    Expression inner = parse();
    depth_--;
    return inner;
  }

  Expression conditional() {
    return deeper([&] {
      Expression value = disjunction();
      if (!take("if"))
        return value;
      Expression condition = disjunction();
      expect("else");
      return choice(std::move(condition), std::move(value), conditional());
    });
  }

  Expression disjunction() {
    Expression left = conjunction();
    while (take("or"))
      left = choice(std::move(left), constant_of(true), conjunction());
    return left;
  }

  Expression conjunction() {
    Expression left = negation();
    while (take("and"))
      left = choice(std::move(left), negation(), constant_of(false));
    return left;
  }

  Expression negation() {
    return take("not") ? call_of("not", {deeper([&] { return negation(); })}) : binary(0);
  }

  Expression binary(size_t level) {
    const auto &symbols = symbols_at(level);
    if (symbols.empty())
      return unary();
    for (Expression left = binary(level + 1);;) {
      auto symbol =
          std::find_if(symbols.begin(), symbols.end(), [&](auto each) { return take(each); });
      if (symbol == symbols.end())
        return left;
      left = joined(*symbol, std::move(left), binary(level + 1));
    }
  }

  Expression unary() {
    auto operand = [&] { return deeper([&] { return unary(); }); };
    if (take("-")) {
      Expression negated = call_of("-", {operand()});
      Optional<Number> value =
          negated.operands[0].is_constant() ? evaluate(negated, {}) : Optional<Number>();
      return value ? constant_of(*value) : negated;
    }
    Expression base = term();
    return take("**") ? joined("**", std::move(base), operand()) : base;
  }

  Expression term() {
    if (++terms_ > kMostTerms)
      refuse_content("it has more than ", kMostTerms, " terms");
    if (take("(")) {
      Expression inner = conditional();
      expect(")");
      return inner;
    }
    if (!rest_.empty() && std::isdigit(static_cast<unsigned char>(rest_[0]))) {
      std::string_view after = rest_;
      Expression value = number(after);
      advance(rest_.size() - after.size());
      return value;
    }
    std::string word = name();
    if (word == "L")
      return variable_at(resolve_(input()));
    while (take("."))
      word += "." + name();
    if (word == "True" || word == "true" || word == "False" || word == "false")
      return constant_of(word.size() == 4);
    if (word == "inf" || word == "math.inf" || word == "oo" || word == "int_oo")
      return constant_of(HUGE_VAL);
    return take("(") ? call(word) : variable_at(resolve_({word}));
  }

  // The keyword arguments of these two are SymPy's assumptions and precision.
  Expression call(const std::string &function) {
    if (function == "Symbol" || function == "Float") {
      std::string text = quoted();
      advance(rest_.find(')'));
      expect(")");
      std::string_view digits = text;
      return function == "Symbol" ? variable_at(resolve_({text}))
                                  : constant_of(number(digits).constant.toDouble());
    }
    std::vector<Expression> operands;
    do
      operands.push_back(conditional());
    while (take(","));
    expect(")");
    return function == "Integer" ? operands[0] : call_of(function, std::move(operands));
  }

  Reference input() {
    Reference found;
    while (found.property.empty() && (next_is("[") || next_is("."))) {
      if (take("[")) {
        found.path.push_back(next_is("'") || next_is("\"") ? quoted() : name());
        expect("]");
      } else if (std::string member = (expect("."), name()); take("()")) {
        found.property = member;
      } else {
        found.path.push_back(member);
      }
    }
    if (take("[")) {
      std::string digits = name();
      if (std::from_chars(digits.data(), digits.data() + digits.size(), found.dimension).ec !=
          std::errc())
        refuse();
      expect("]");
    }
    return found;
  }

  std::string_view rest_;
  c10::function_ref<size_t(const Reference &)> resolve_;
  size_t read_ = 0;
  int depth_ = 0, terms_ = 0;
};

} // namespace

Expression parse_expression(std::string_view text,
                            c10::function_ref<size_t(const Reference &)> resolve) {
  return ExpressionParser(text, resolve).whole();
}

} // namespace atb::program
