#include "numbers.h"

#include "../../../system/compiler.h"

#include <c10/util/StringUtil.h>

#include <cmath>
#include <stdexcept>

namespace atb::program {
namespace {

bool are_whole(Numbers x) {
  return std::none_of(x.begin(), x.end(),
                      [](const Number &each) { return each.isFloatingPoint(); });
}

void require_fit(bool has_overflowed) {
  if (has_overflowed)
    throw std::domain_error("the result does not fit in 64 bits");
}

Number whole(double value) {
  require_fit(!(std::abs(value) < 0x1p63));
  return static_cast<int64_t>(value);
}

Number sum(Numbers x) {
  if (!are_whole(x))
    return x[0].toDouble() + x[1].toDouble();
  int64_t result = 0;
  require_fit(atb_add_overflows(x[0].toLong(), x[1].toLong(), &result));
  return result;
}

Number product(Numbers x) {
  if (!are_whole(x))
    return x[0].toDouble() * x[1].toDouble();
  int64_t result = 0;
  require_fit(atb_mul_overflows(x[0].toLong(), x[1].toLong(), &result));
  return result;
}

Number negated(Numbers x) {
  return product({x[0], -1});
}

Number difference(Numbers x) {
  return sum({x[0], negated(x[1])});
}

Number quotient(Numbers x) {
  if (!is_true(x[1]))
    throw std::domain_error("it divides by zero");
  return x[0].toDouble() / x[1].toDouble();
}

// As in Python, it has the divisor's sign.
Number modulo(Numbers x) {
  quotient(x);
  Number rest = !are_whole(x)         ? Number(std::fmod(x[0].toDouble(), x[1].toDouble()))
                : x[1].toLong() == -1 ? Number(0)
                                      : Number(x[0].toLong() % x[1].toLong());
  return is_true(rest) && (rest.toDouble() < 0) != (x[1].toDouble() < 0) ? sum({rest, x[1]}) : rest;
}

Number floor_quotient(Numbers x) {
  Number multiple = difference({x[0], modulo(x)});
  if (!are_whole(x))
    return std::round(quotient({multiple, x[1]}).toDouble());
  return x[1].toLong() == -1 ? negated(multiple) : multiple.toLong() / x[1].toLong();
}

Number power(Numbers x) {
  if (!are_whole(x) || x[1].toLong() < 0)
    return std::pow(x[0].toDouble(), x[1].toDouble());
  Number result = 1, base = x[0];
  for (int64_t rest = x[1].toLong(); rest; rest /= 2) {
    result = rest % 2 ? product({result, base}) : result;
    base = rest > 1 ? product({base, base}) : base;
  }
  return result;
}

template <class Compare> Number compared(Numbers x) {
  return are_whole(x) ? Compare()(x[0].toLong(), x[1].toLong())
                      : Compare()(x[0].toDouble(), x[1].toDouble());
}

template <class Combine> Number bitwise(Numbers x) {
  int64_t bits = Combine()(x[0].toLong(), x[1].toLong());
  return x[0].isBoolean() && x[1].isBoolean() ? Number(bits != 0) : Number(bits);
}

template <class Compare> Number extreme(Numbers x) {
  const Number &chosen = x[is_true(compared<Compare>(x))];
  return are_whole(x) ? chosen : chosen.toDouble();
}

template <double (*round)(double)> Number rounded(Numbers x) {
  return are_whole(x) ? x[0].toLong() : whole(round(x[0].toDouble()));
}

template <double (*function)(double)> Number real(Numbers x) {
  return function(x[0].toDouble());
}

constexpr size_t kMany = NumberFunction::kTwoOrMore;

constexpr NumberFunction kNumberFunctions[] = {
    {"_operator.add Add", "+", kMany, sum},
    {"_operator.sub Sub", "-", 2, difference},
    {"_operator.mul Mul", "*", kMany, product},
    {"_operator.truediv FloatTrueDiv IntTrueDiv Rational", "/", 2, quotient},
    {"_operator.floordiv FloorDiv CleanDiv", "//", 2, floor_quotient},
    {"_operator.mod PythonMod Mod", "%", 2, modulo},
    {"_operator.pow Pow PowByNatural FloatPow math.pow", "**", 2, power},
    {"_operator.neg Neg", "-", 1, negated},
    {"_operator.pos Identity Integer Float", "+", 1, [](Numbers x) { return x[0]; }},
    {"_operator.eq Equality Eq", "==", 2, compared<std::equal_to<>>},
    {"_operator.ne Unequality Ne", "!=", 2, compared<std::not_equal_to<>>},
    {"_operator.lt StrictLessThan", "<", 2, compared<std::less<>>},
    {"_operator.le LessThan", "<=", 2, compared<std::less_equal<>>},
    {"_operator.gt StrictGreaterThan", ">", 2, compared<std::greater<>>},
    {"_operator.ge GreaterThan", ">=", 2, compared<std::greater_equal<>>},
    {"_operator.and_ And BitwiseFn_bitwise_and", "&", kMany, bitwise<std::bit_and<>>},
    {"_operator.or_ Or BitwiseFn_bitwise_or", "|", kMany, bitwise<std::bit_or<>>},
    {"_operator.xor Xor BitwiseFn_bitwise_xor", "^", kMany, bitwise<std::bit_xor<>>},
    {"_operator.lshift LShift", "<<", 2,
     [](Numbers x) {
       return product({x[0], power({2, x[1]})});
     }},
    {"_operator.rshift RShift", ">>", 2,
     [](Numbers x) {
       return floor_quotient({x[0], power({2, x[1]})});
     }},
    {"_operator.abs Abs abs builtins.abs", nullptr, 1,
     [](Numbers x) { return x[0].toDouble() < 0 ? negated(x) : x[0]; }},
    {"torch.sym_not Not _operator.not_ not", nullptr, 1,
     [](Numbers x) { return Number(!is_true(x[0])); }},
    {"torch.sym_ite Where", nullptr, 3, [](Numbers x) { return x[is_true(x[0]) ? 1 : 2]; }},
    {"torch.sym_max Max max", nullptr, kMany, extreme<std::less<>>},
    {"torch.sym_min Min min", nullptr, kMany, extreme<std::greater<>>},
    {"torch.sym_float ToFloat float", nullptr, 1,
     [](Numbers x) { return Number(x[0].toDouble()); }},
    {"torch.sym_int TruncToInt math.trunc int cast_symbool_to_symint_guardless", nullptr, 1,
     rounded<std::trunc>},
    {"math.floor FloorToInt floor", nullptr, 1, rounded<std::floor>},
    {"math.ceil CeilToInt ceiling", nullptr, 1, rounded<std::ceil>},
    {"builtins.round RoundToInt round", nullptr, 1, rounded<std::nearbyint>},
    {"torch._sym_sqrt OpaqueUnaryFn_sqrt torch.sym_sqrt math.sqrt", nullptr, 1, real<std::sqrt>},
    {"torch._sym_log2 OpaqueUnaryFn_log2 math.log2", nullptr, 1, real<std::log2>},
    {"- CeilDiv", nullptr, 2,
     [](Numbers x) {
       return negated(floor_quotient({negated(x[0]), x[1]}));
     }},
    {"- TruncToFloat", nullptr, 1, real<std::trunc>},
};

bool has_word(std::string_view words, std::string_view wanted) {
  for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1)
    if (end = words.find(' ', start); words.substr(start, end - start) == wanted)
      return true;
  return false;
}

} // namespace

std::string_view NumberFunction::target() const {
  return names.substr(0, names.find(' '));
}

std::string_view NumberFunction::sympy_name() const {
  std::string_view rest = names.substr(names.find(' ') + 1);
  return rest.substr(0, rest.find(' '));
}

const NumberFunction *find_number_function(std::string_view name, size_t operands) {
  for (const NumberFunction &function : kNumberFunctions)
    if (function.takes(operands) &&
        ((function.symbol && name == function.symbol) || has_word(function.names, name)))
      return &function;
  return nullptr;
}

Number compute(const NumberFunction &function, Numbers operands) {
  if (function.operands != NumberFunction::kTwoOrMore)
    return function.apply(operands);
  Number result = operands[0];
  for (const Number &next : operands.slice(1))
    result = function.apply({result, next});
  return result;
}

bool is_true(const Number &number) {
  return number.toBool();
}

bool is_same_number(const Number &a, const Number &b) {
  return is_true(compared<std::equal_to<>>({a, b})) ||
         (std::isnan(a.toDouble()) && std::isnan(b.toDouble()));
}

std::string number_text(const Number &number) {
  if (number.isBoolean())
    return is_true(number) ? "True" : "False";
  return number.isFloatingPoint() ? c10::str(number.toDouble()) : std::to_string(number.toLong());
}

} // namespace atb::program
