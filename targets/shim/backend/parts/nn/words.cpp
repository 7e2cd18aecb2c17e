#include "words.h"

#include "../../core/errors.h"

#include <c10/util/Exception.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

namespace atb::nn {
namespace {

// The fewest digits that read back as the number. The locale's decimal mark is not among them.
std::string shortest_digits(double magnitude, int &exponent) {
  char text[40];
  for (int precision = 0; precision < 17; precision++) {
    snprintf(text, sizeof text, "%.*e", precision, magnitude);
    if (strtod(text, nullptr) == magnitude)
      break;
  }
  std::string digits;
  const char *next = text;
  for (; *next != 'e'; next++)
    if (*next >= '0' && *next <= '9')
      digits += *next;
  exponent = static_cast<int>(strtol(next + 1, nullptr, 10));
  return digits;
}

std::string spell_real(double number) {
  if (std::isnan(number))
    return "nan";
  const char *sign = std::signbit(number) ? "-" : "";
  if (std::isinf(number))
    return say({sign, "inf"});
  int exponent = 0;
  std::string digits = shortest_digits(std::fabs(number), exponent);
  if (exponent < -4 || exponent >= 16) {
    if (digits.size() > 1)
      digits.insert(1, ".");
    return say({sign, digits, exponent < 0 ? "e-" : "e+", std::abs(exponent) < 10 ? "0" : "",
                std::abs(exponent)});
  }
  if (exponent < 0)
    return say({sign, "0.", std::string(-exponent - 1, '0'), digits});
  size_t whole = exponent + 1;
  digits.resize(std::max(digits.size(), whole + 1), '0');
  return say({sign, digits.insert(whole, ".")});
}

} // namespace

[[gnu::noinline]] std::string say(Words words) {
  std::string text;
  for (const Word &word : words)
    switch (word.kind) {
    case Word::kText:
      text += word.text;
      break;
    case Word::kInteger:
      text += std::to_string(word.integer);
      break;
    case Word::kReal:
      text += spell_real(word.real);
      break;
    case Word::kShape:
      text += '[';
      for (size_t i = 0; i < word.shape.size(); i++)
        text += say({i ? ", " : "", word.shape[i]});
      text += ']';
    }
  return text;
}

[[gnu::noinline]] void warn(Words words) {
  TORCH_WARN(say(words));
}

[[gnu::noinline]] void reject(Words words) {
  fail(ATB_KIND_VALUE, say(words));
}

} // namespace atb::nn
