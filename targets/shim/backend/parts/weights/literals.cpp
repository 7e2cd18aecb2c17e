#include "literals.h"

#include "../../functions/source.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace atb::weights {
namespace {

uint8_t byte_at(const std::string &text, size_t index) {
  return index < text.size() ? static_cast<uint8_t>(text[index]) : 0;
}

uint32_t hexadecimal(const std::string &text, size_t start, size_t count) {
  uint32_t value = 0;
  if (start + count > text.size() ||
      std::from_chars(&text[start], &text[start + count], value, 16).ptr != &text[start + count])
    refuse_content("a string has a broken escape");
  return value;
}

bool is_character(uint32_t code_point) {
  return code_point <= 0x10ffff && (code_point < 0xd800 || code_point > 0xdfff);
}

} // namespace

void append_utf8(std::string &text, uint32_t code_point) {
  constexpr uint32_t kMarks[] = {0, 0xc0, 0xe0, 0xf0};
  code_point = is_character(code_point) ? code_point : 0xfffd;
  int more = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
  text += static_cast<char>(kMarks[more] | code_point >> 6 * more);
  while (more--)
    text += static_cast<char>(0x80 | (code_point >> 6 * more & 0x3f));
}

std::string as_utf8(std::string text) {
  if (is_utf8(text))
    return text;
  std::string converted;
  for (char letter : text)
    append_utf8(converted, static_cast<uint8_t>(letter));
  return converted;
}

std::string to_latin1(const std::string &text) {
  std::string bytes;
  bytes.reserve(text.size());
  for (size_t i = 0; i < text.size();) {
    uint8_t first = byte_at(text, i++);
    if (first > 0xc3)
      refuse_content("bytes are written as text that is not Latin-1");
    bytes += static_cast<char>(first < 0x80 ? first : first << 6 | (byte_at(text, i++) & 0x3f));
  }
  return bytes;
}

std::string parse_unicode(const std::string &line) {
  std::string text;
  for (size_t i = 0; i < line.size(); i++) {
    uint8_t next = line[i] == '\\' ? byte_at(line, i + 1) : 0;
    size_t digits = next == 'u' ? 4 : next == 'U' ? 8 : 0;
    append_utf8(text, digits ? hexadecimal(line, i + 2, digits) : byte_at(line, i));
    i += digits ? digits + 1 : 0;
  }
  return text;
}

std::string parse_quoted(const std::string &line) {
  if (line.size() < 2 || line[0] != line.back() || (line[0] != '\'' && line[0] != '"'))
    refuse_content("a string has no quotes");
  std::string bytes;
  for (size_t i = 1; i + 1 < line.size(); i++) {
    if (line[i] != '\\') {
      bytes += line[i];
    } else if (char escape = line[++i]; escape == 'x') {
      bytes += static_cast<char>(hexadecimal(line, i + 1, 2));
      i += 2;
    } else {
      bytes += escape == 'n' ? '\n' : escape == 'r' ? '\r' : escape == 't' ? '\t' : escape;
    }
  }
  return bytes;
}

// strtod would go by the program's locale.
double parse_float(const std::string &line) {
  if (line == "inf" || line == "-inf" || line == "nan")
    return line == "nan" ? NAN : line == "inf" ? HUGE_VAL : -HUGE_VAL;
  std::istringstream text(line);
  text.imbue(std::locale::classic());
  double value = 0;
  text >> value;
  if (line.empty() || !text.eof())
    refuse_content("a float is malformed");
  return value;
}

bool parse_integer(const std::string &digits, int64_t &value) {
  const char *end = digits.data() + digits.size();
  auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (stop != end || error == std::errc::invalid_argument)
    refuse_content("an integer is malformed");
  return error == std::errc();
}

std::string to_decimal(std::string bytes) {
  constexpr size_t kMostBytes = 1024; // the time is quadratic
  constexpr uint64_t kGroup = 10000000000000000;
  if (bytes.size() > kMostBytes)
    refuse_content("an integer has ", bytes.size(), " bytes; the limit is ", kMostBytes);
  bool is_negative = byte_at(bytes, bytes.size() - 1) >= 0x80;
  for (unsigned i = 0, carry = 1; is_negative && i < bytes.size(); i++, carry >>= 8) {
    carry += byte_at(bytes, i) ^ 0xff;
    bytes[i] = static_cast<char>(carry);
  }
  std::string digits; // the last first
  while (!bytes.empty()) {
    uint64_t rest = 0;
    for (size_t i = bytes.size(); i--; rest %= kGroup) {
      rest = rest << 8 | byte_at(bytes, i);
      bytes[i] = static_cast<char>(rest / kGroup);
    }
    bytes.erase(bytes.find_last_not_of('\0') + 1);
    for (uint64_t place = 1; place < kGroup && (rest || !bytes.empty()); place *= 10, rest /= 10)
      digits += static_cast<char>('0' + rest % 10);
  }
  digits += digits.empty() ? "0" : is_negative ? "-" : "";
  return {digits.rbegin(), digits.rend()};
}

} // namespace atb::weights
