// Messages, from pieces that cost nothing until they are joined.
#pragma once

#include <c10/util/ArrayRef.h>

#include <initializer_list>
#include <string>
#include <string_view>

namespace atb::nn {

// A view of some text, a number or a shape.
struct TextPart {
  TextPart(const char *text) : kind(kText), text(text) {}
  TextPart(const std::string &text) : kind(kText), text(text) {}
  TextPart(std::string_view text) : kind(kText), text(text) {}
  TextPart(double real) : kind(kReal), real(real) {}
  TextPart(c10::IntArrayRef shape) : kind(kShape), shape(shape) {}
  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  TextPart(T integer) : kind(kInteger), integer(static_cast<int64_t>(integer)) {}

  enum { kText, kInteger, kReal, kShape } kind;
  union {
    std::string_view text;
    int64_t integer;
    double real;
    c10::IntArrayRef shape;
  };
};

using TextParts = std::initializer_list<TextPart>;

// A float is spelled as Python's repr spells it.
std::string format_text(TextParts parts);
void warn(TextParts parts);

// Fails with an error of the kind Value.
[[noreturn]] void reject(TextParts parts);

} // namespace atb::nn
