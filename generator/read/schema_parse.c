// A recursive-descent parser. Each function is named after its rule:
//
//   schema    = [word "::"] word ["." word] "(" [item {"," item}] ")" "->" results
//   item      = "*" | type word ["=" literal]
//   results   = result | "(" [result {"," result}] ")"
//   result    = type [word]
//   type      = (word {"." word} | [word] "(" type {"," type} ")") {"?" | "[" [digits] "]"}
//               with one annotation at most, anywhere after the first of those parts
//   literal   = word | number | string | "[" [literal {"," literal}] "]"
#include "read/schema.h"

typedef struct {
  Context *context;
  Arena *arena;
  const char *source, *at;
  Schema *schema;
  bool failed;
} Parser;

// Only the first error is reported: the rules then see an empty input, and unwind.
static void fail(Parser *parser, const char *message) {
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

static char peek(Parser *parser) {
  static const char no_break_space[] = "\xC2\xA0"; // as pasted from a web page
  while (starts_with(parser->at += strspn(parser->at, " \t\r\n"), no_break_space))
    parser->at += strlen(no_break_space);
  return *parser->at;
}

static bool accept(Parser *parser, const char *token) {
  if (!peek(parser) || !starts_with(parser->at, token))
    return false;
  parser->at += strlen(token);
  return true;
}

static void expected(Parser *parser, const char *what) {
  fail(parser, format(parser->arena, "expected %s%s", what,
                      peek(parser) ? "" : ", but the text ends; is it truncated?"));
}

static void expect(Parser *parser, const char *token) {
  if (!accept(parser, token))
    expected(parser, format(parser->arena, "'%s'", token));
}

static const char *since(Parser *parser, const char *start) {
  return copy_bytes(parser->arena, start, (size_t)(parser->at - start));
}

static const char *word(Parser *parser, const char *what) {
  if (!is_word(peek(parser)) || is_digit(*parser->at)) {
    expected(parser, what);
    return "";
  }
  const char *start = parser->at;
  while (is_word(*parser->at))
    parser->at++;
  if (parser->at - start > LONGEST_NAME)
    fail(parser, format(parser->arena, "a name is over the limit of %d bytes", LONGEST_NAME));
  return since(parser, start);
}

// A word that names something in every target, and so needs a letter first.
static const char *name(Parser *parser, const char *what) {
  peek(parser);
  char first = parser->at[strspn(parser->at, "_")];
  if (*parser->at == '_' && !is_lower(first) && !is_upper(first))
    fail(parser, "a name needs a letter after its underscores");
  return word(parser, what);
}

// libtorch calls the arguments and results that were given no names `_0`, `_1` and so on.
static const char *place_name(Parser *parser, const char *what) {
  return peek(parser) == '_' && is_digit(parser->at[1]) ? word(parser, what) : name(parser, what);
}

// Alias sets, as in `(a!)` and `(a -> *)`.
static const char *annotation(Parser *parser) {
  if (accept(parser, "!"))
    return "!";
  if (!accept(parser, "("))
    return NULL;
  Text text = {.arena = parser->arena};
  while (!parser->failed && !accept(parser, ")")) {
    if (accept(parser, "->"))
      text_add(&text, " -> ");
    else if (*parser->at && (is_word(*parser->at) || strchr("!|*", *parser->at)))
      text_add_bytes(&text, parser->at++, 1);
    else
      expected(parser, "an alias annotation such as (a!)");
  }
  return text_string(&text);
}

static void digits(Parser *parser) {
  while (is_digit(*parser->at))
    parser->at++;
}

static void check_depth(Parser *parser, int depth) {
  if (depth > DEEPEST_TYPE)
    fail(parser, format(parser->arena, "it is nested over the limit of %d deep", DEEPEST_TYPE));
}

static SchemaType type(Parser *parser, int depth);

static SchemaType type_with_items(Parser *parser, const char *base, int depth) {
  SchemaType result = {0};
  Strings texts = {0};
  check_depth(parser, depth);
  expect(parser, "(");
  while (!parser->failed && (!texts.count || accept(parser, ","))) {
    SchemaType item = type(parser, depth + 1);
    PUSH(parser->arena, result.items, item);
    PUSH(parser->arena, texts, print_type(parser->arena, item));
  }
  expect(parser, ")");
  result.base = format(parser->arena, "%s(%s)", base, join(parser->arena, texts, ", "));
  return result;
}

static SchemaType type(Parser *parser, int depth) {
  if (peek(parser) == '.' && starts_with(parser->at, "..."))
    fail(parser, "'...' stands for any number of values, which no typed binding can spell");
  SchemaType result = {.base = peek(parser) == '(' ? "" : word(parser, "a type")};
  while (accept(parser, "."))
    result.base = format(parser->arena, "%s.%s", result.base, word(parser, "a type"));
  if (strstr("  Await Dict Future RRef Union ", format(parser->arena, " %s ", result.base)))
    result = type_with_items(parser, result.base, depth);
  Text suffix = {.arena = parser->arena};
  for (;;) {
    if (!result.annotation && (result.annotation = annotation(parser)))
      result.annotation_at = suffix.length;
    if (accept(parser, "?")) {
      text_add(&suffix, "?");
    } else if (accept(parser, "[")) {
      check_depth(parser, depth++);
      peek(parser);
      const char *start = parser->at;
      digits(parser);
      text_printf(&suffix, "[%s]", since(parser, start));
      expect(parser, "]");
    } else {
      break;
    }
  }
  result.suffix = text_string(&suffix);
  return result;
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

static const char *string(Parser *parser) {
  static const char escapes[] = "\\\"'abfnrtv", meanings[] = "\\\"'\a\b\f\n\r\t\v";
  char quote = *parser->at++;
  Text text = {.arena = parser->arena};
  while (!parser->failed && *parser->at != quote) {
    size_t length = utf8_length(parser->at);
    if (!*parser->at) {
      expected(parser, "a closing quote");
    } else if (!length || (unsigned char)*parser->at < ' ' || *parser->at == 0x7F) {
      fail(parser, "a string holds a control character or invalid UTF-8");
    } else if (*parser->at != '\\') {
      text_add_bytes(&text, parser->at, length);
      parser->at += length;
    } else if (parser->at[1] && strchr(escapes, parser->at[1])) {
      text_add_bytes(&text, meanings + (strchr(escapes, parser->at[1]) - escapes), 1);
      parser->at += 2;
    } else {
      fail(parser, "unknown escape in a string");
    }
  }
  parser->at += !parser->failed;
  return text_string(&text);
}

static LiteralKind number(Parser *parser) {
  LiteralKind kind = LITERAL_INT;
  parser->at += *parser->at == '-';
  if (!is_digit(parser->at[*parser->at == '.']))
    expected(parser, "a default value");
  digits(parser);
  if (*parser->at == '.') {
    parser->at++;
    digits(parser);
    kind = LITERAL_FLOAT;
  }
  if (*parser->at == 'e' || *parser->at == 'E') {
    parser->at += parser->at[1] == '-' || parser->at[1] == '+' ? 2 : 1;
    if (!is_digit(*parser->at))
      expected(parser, "an exponent");
    digits(parser);
    kind = LITERAL_FLOAT;
  }
  return kind;
}

static Literal literal(Parser *parser, int depth) {
  Literal result = {.kind = LITERAL_WORD};
  char first = peek(parser);
  const char *start = parser->at;
  if (accept(parser, "[")) {
    check_depth(parser, depth);
    Strings texts = {0};
    if (peek(parser) != ']')
      do {
        Literal item = literal(parser, depth + 1);
        PUSH(parser->arena, result.items, item);
        PUSH(parser->arena, texts, item.text);
      } while (accept(parser, ","));
    expect(parser, "]");
    result.kind = LITERAL_LIST;
    result.text = format(parser->arena, "[%s]", join(parser->arena, texts, ","));
    return result;
  }
  if (first == '"' || first == '\'') {
    result.kind = LITERAL_STRING;
    result.string = string(parser);
  } else if ((is_word(first) && !is_digit(first)) || starts_with(start, "-inf")) {
    parser->at += first == '-';
    word(parser, "a default value");
  } else {
    result.kind = number(parser);
  }
  result.text = since(parser, start);
  return result;
}

static Argument typed(Parser *parser) {
  peek(parser);
  int offset = (int)(parser->at - parser->source);
  return (Argument){.type = type(parser, 1), .offset = offset};
}

static void add(Parser *parser, Arguments *list, Argument argument, size_t most) {
  if (list->count == most)
    fail(parser, format(parser->arena, "the list is over the limit of %zu items", most));
  PUSH(parser->arena, *list, argument);
}

static void items(Parser *parser) {
  bool keyword_only = false;
  do {
    if (!keyword_only && accept(parser, "*")) {
      keyword_only = true;
      expect(parser, ",");
    }
    Argument argument = typed(parser);
    argument.name = place_name(parser, "an argument's name");
    argument.keyword_only = keyword_only;
    EACH (earlier, parser->schema->arguments)
      if (same(earlier->name, argument.name))
        fail(parser, format(parser->arena, "two arguments are named '%s'", argument.name));
    if (accept(parser, "=")) {
      Literal *value = NEW(parser->arena, Literal);
      *value = literal(parser, 1);
      argument.default_value = value;
    }
    add(parser, &parser->schema->arguments, argument, MOST_ARGUMENTS);
  } while (accept(parser, ","));
}

static void result(Parser *parser) {
  Argument argument = typed(parser);
  if (is_word(peek(parser)))
    argument.name = place_name(parser, "a result's name");
  add(parser, &parser->schema->results, argument, MOST_RESULTS);
}

static void results(Parser *parser) {
  const char *start = parser->at;
  if (accept(parser, "(")) {
    if (peek(parser) != ')')
      do
        result(parser);
      while (accept(parser, ","));
    expect(parser, ")");
    if (peek(parser) != '[' && *parser->at != '?')
      return;
    parser->at = start; // they were the items of a tuple
    parser->schema->results.count = 0;
  }
  result(parser);
}

Schema *parse_schema(Context *context, const char *source, Location where) {
  Schema *schema = NEW(context->arena, Schema);
  schema->where = where;
  Parser parser = {context, context->arena, source, source, schema, false};
  if (strlen(source) > LONGEST_SCHEMA)
    fail(&parser, format(context->arena, "it is over the limit of %d bytes", LONGEST_SCHEMA));

  schema->base = name(&parser, "an operator's name");
  if (accept(&parser, "::")) {
    schema->space = same(schema->base, "aten") ? NULL : schema->base;
    schema->base = name(&parser, "an operator's name");
  }
  schema->overload = accept(&parser, ".") ? name(&parser, "an overload's name") : "";
  print_schema(context->arena, schema); // so that later errors have the name

  expect(&parser, "(");
  if (peek(&parser) != ')')
    items(&parser);
  if (!accept(&parser, ")"))
    expected(&parser, "',' or ')'");
  expect(&parser, "->");
  results(&parser);
  if (peek(&parser))
    fail(&parser, "unexpected text after the results");
  if (parser.failed)
    return NULL;
  print_schema(context->arena, schema);
  if (strlen(schema->text) > LONGEST_SCHEMA)
    fail(&parser, format(context->arena, "it is over the limit of %d bytes", LONGEST_SCHEMA));
  return parser.failed ? NULL : schema;
}
