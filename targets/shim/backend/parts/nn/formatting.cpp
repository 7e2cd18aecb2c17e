#include "formatting.h"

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
    return format_text({sign, "inf"});
  int exponent = 0;
  std::string digits = shortest_digits(std::fabs(number), exponent);
  if (exponent < -4 || exponent >= 16) {
    if (digits.size() > 1)
      digits.insert(1, ".");
    return format_text({sign, digits, exponent < 0 ? "e-" : "e+",
                        std::abs(exponent) < 10 ? "0" : "", std::abs(exponent)});
  }
  if (exponent < 0)
    return format_text({sign, "0.", std::string(-exponent - 1, '0'), digits});
  size_t whole = exponent + 1;
  digits.resize(std::max(digits.size(), whole + 1), '0');
  return format_text({sign, digits.insert(whole, ".")});
}

} // namespace

[[gnu::noinline]] std::string format_text(TextParts parts) {
  std::string text;
  for (const TextPart &part : parts)
    switch (part.kind) {
    case TextPart::kText:
      text += part.text;
      break;
    case TextPart::kInteger:
      text += std::to_string(part.integer);
      break;
    case TextPart::kReal:
      text += spell_real(part.real);
      break;
    case TextPart::kShape:
      text += '[';
      for (size_t i = 0; i < part.shape.size(); i++)
        text += format_text({i ? ", " : "", part.shape[i]});
      text += ']';
    }
  return text;
}

[[gnu::noinline]] void warn(TextParts parts) {
  TORCH_WARN(format_text(parts));
}

[[gnu::noinline]] void reject(TextParts parts) {
  fail(ATB_KIND_VALUE, format_text(parts));
}

} // namespace atb::nn
