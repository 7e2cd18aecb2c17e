// Messages, from pieces that cost nothing until they are joined.
#pragma once

#include <c10/util/ArrayRef.h>

#include <initializer_list>
#include <string>
#include <string_view>

namespace atb::nn {

// A view of some text, a number or a shape.
struct Word {
  Word(const char *text) : kind(kText), text(text) {}
  Word(const std::string &text) : kind(kText), text(text) {}
  Word(std::string_view text) : kind(kText), text(text) {}
  Word(double real) : kind(kReal), real(real) {}
  Word(c10::IntArrayRef shape) : kind(kShape), shape(shape) {}
  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  Word(T integer) : kind(kInteger), integer(static_cast<int64_t>(integer)) {}

  enum { kText, kInteger, kReal, kShape } kind;
  union {
    std::string_view text;
    int64_t integer;
    double real;
    c10::IntArrayRef shape;
  };
};

using Words = std::initializer_list<Word>;

// A float is spelled as Python's repr spells it.
std::string say(Words words);
void warn(Words words);

// Fails with an error of the kind Value.
[[noreturn]] void reject(Words words);

} // namespace atb::nn
