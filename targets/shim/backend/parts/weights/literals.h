// The text and numbers of a pickle. Each of these refuses what is malformed.
#pragma once

#include <cstdint>
#include <string>

namespace atb::weights {

void append_utf8(std::string &text, uint32_t code_point);

// Hosts take UTF-8 only, so anything else is read as Latin-1.
std::string as_utf8(std::string text);

// Protocol 2 has no bytes, and writes them as text with one character for each.
std::string to_latin1(const std::string &text);

// The forms of protocol 0: a str, Python 2's quoted bytes, and a float.
std::string parse_unicode(const std::string &line);
std::string parse_quoted(const std::string &line);
double parse_float(const std::string &line);

// False if the digits are too many for 64 bits.
bool parse_integer(const std::string &digits, int64_t &value);

// The digits of a little-endian integer in two's complement.
std::string to_decimal(std::string bytes);

} // namespace atb::weights
