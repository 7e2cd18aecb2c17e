#include "read/schema_tokens.h"

void fail_here(Parser *parser, const char *message) {
  if (!parser->failed) {
    size_t offset = (size_t)(parser->at - parser->source);
    Location where = parser->schema->where;
    where.column += (int)offset;
    const char *name = parser->schema->name;
    error_at(parser->context, where, "malformed schema%s: %s",
             name ? format(parser->arena, " of '%s'", name) : "", message);
    show_caret(parser->context, parser->source, offset);
  }
  parser->failed = true;
  parser->at = parser->source + strlen(parser->source);
}

char next_char(Parser *parser) {
  static const char no_break_space[] = "\xC2\xA0"; // as pasted from a web page
  while (starts_with(parser->at += strspn(parser->at, " \t\r\n"), no_break_space))
    parser->at += strlen(no_break_space);
  return *parser->at;
}

bool accept_token(Parser *parser, const char *token) {
  if (!next_char(parser) || !starts_with(parser->at, token))
    return false;
  parser->at += strlen(token);
  return true;
}

void fail_expecting(Parser *parser, const char *what) {
  fail_here(parser, format(parser->arena, "expected %s%s", what,
                           next_char(parser) ? "" : ", but the text ends; is it truncated?"));
}

void expect_token(Parser *parser, const char *token) {
  if (!accept_token(parser, token))
    fail_expecting(parser, format(parser->arena, "'%s'", token));
}

const char *text_since(Parser *parser, const char *start) {
  return copy_bytes(parser->arena, start, (size_t)(parser->at - start));
}

const char *scan_word(Parser *parser, const char *what) {
  if (!is_word(next_char(parser)) || is_digit(*parser->at)) {
    fail_expecting(parser, what);
    return "";
  }
  const char *start = parser->at;
  while (is_word(*parser->at))
    parser->at++;
  if (parser->at - start > LONGEST_NAME)
    fail_here(parser, format(parser->arena, "a name is over the limit of %d bytes", LONGEST_NAME));
  return text_since(parser, start);
}

void skip_digits(Parser *parser) {
  while (is_digit(*parser->at))
    parser->at++;
}

static size_t utf8_length(const char *text) {
  const unsigned char *bytes = (const unsigned char *)text;
  if (bytes[0] < 0x80)
    return 1;
  size_t length = bytes[0] < 0xC2 ? 0 : bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
  uint32_t code = bytes[0] & (0xFFU >> (length + 1));
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xC0) != 0x80)
      return 0;
    code = code << 6 | (bytes[i] & 0x3F);
  }
  bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  bool unassigned = bytes[0] > 0xF4 || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000);
  return overlong || unassigned ? 0 : length;
}

const char *scan_string(Parser *parser) {
  static const char escapes[] = "\\\"'abfnrtv", meanings[] = "\\\"'\a\b\f\n\r\t\v";
  char quote = *parser->at++;
  Text text = {.arena = parser->arena};
  while (!parser->failed && *parser->at != quote) {
    size_t length = utf8_length(parser->at);
    if (!*parser->at) {
      fail_expecting(parser, "a closing quote");
    } else if (!length || (unsigned char)*parser->at < ' ' || *parser->at == 0x7F) {
      fail_here(parser, "a string holds a control character or invalid UTF-8");
    } else if (*parser->at != '\\') {
      text_add_bytes(&text, parser->at, length);
      parser->at += length;
    } else if (parser->at[1] && strchr(escapes, parser->at[1])) {
      text_add_bytes(&text, meanings + (strchr(escapes, parser->at[1]) - escapes), 1);
      parser->at += 2;
    } else {
      fail_here(parser, "unknown escape in a string");
    }
  }
  parser->at += !parser->failed;
  return text_string(&text);
}

LiteralKind scan_number(Parser *parser) {
  LiteralKind kind = LITERAL_INT;
  parser->at += *parser->at == '-';
  if (!is_digit(parser->at[*parser->at == '.']))
    fail_expecting(parser, "a default value");
  skip_digits(parser);
  if (*parser->at == '.') {
    parser->at++;
    skip_digits(parser);
    kind = LITERAL_FLOAT;
  }
  if (*parser->at == 'e' || *parser->at == 'E') {
    parser->at += parser->at[1] == '-' || parser->at[1] == '+' ? 2 : 1;
    if (!is_digit(*parser->at))
      fail_expecting(parser, "an exponent");
    skip_digits(parser);
    kind = LITERAL_FLOAT;
  }
  return kind;
}
