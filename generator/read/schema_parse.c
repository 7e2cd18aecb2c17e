// A recursive-descent parser. Each function is named after its rule:
//
//   schema    = [word "::"] word ["." word] "(" [item {"," item}] ")" "->" results
//   item      = "*" | type word ["=" literal]
//   results   = result | "(" [result {"," result}] ")"
//   result    = type [word]
//   type      = (word {"." word} | [word] "(" type {"," type} ")") {"?" | "[" [digits] "]"}
//               with one annotation at most, anywhere after the first of those parts
//   literal   = word | number | string | "[" [literal {"," literal}] "]"
#include "read/schema_tokens.h"

// A word that names something in every target, and so needs a letter first.
static const char *name(Parser *parser, const char *what) {
  next_char(parser);
  char first = parser->at[strspn(parser->at, "_")];
  if (*parser->at == '_' && !is_lower(first) && !is_upper(first))
    fail_here(parser, "a name needs a letter after its underscores");
  return scan_word(parser, what);
}

// libtorch calls the arguments and results that were given no names `_0`, `_1` and so on.
static const char *place_name(Parser *parser, const char *what) {
  return next_char(parser) == '_' && is_digit(parser->at[1]) ? scan_word(parser, what)
                                                             : name(parser, what);
}

// Alias sets, as in `(a!)` and `(a -> *)`.
static const char *annotation(Parser *parser) {
  if (accept_token(parser, "!"))
    return "!";
  if (!accept_token(parser, "("))
    return NULL;
  Text text = {.arena = parser->arena};
  while (!parser->failed && !accept_token(parser, ")")) {
    if (accept_token(parser, "->"))
      text_add(&text, " -> ");
    else if (*parser->at && (is_word(*parser->at) || strchr("!|*", *parser->at)))
      text_add_bytes(&text, parser->at++, 1);
    else
      fail_expecting(parser, "an alias annotation such as (a!)");
  }
  return text_string(&text);
}

static void check_depth(Parser *parser, int depth) {
  if (depth > DEEPEST_TYPE)
    fail_here(parser,
              format(parser->arena, "it is nested over the limit of %d deep", DEEPEST_TYPE));
}

static SchemaType type(Parser *parser, int depth);

static SchemaType type_with_items(Parser *parser, const char *base, int depth) {
  SchemaType result = {0};
  Strings texts = {0};
  check_depth(parser, depth);
  expect_token(parser, "(");
  while (!parser->failed && (!texts.count || accept_token(parser, ","))) {
    SchemaType item = type(parser, depth + 1);
    PUSH(parser->arena, result.items, item);
    PUSH(parser->arena, texts, print_type(parser->arena, item));
  }
  expect_token(parser, ")");
  result.base = format(parser->arena, "%s(%s)", base, join(parser->arena, texts, ", "));
  return result;
}

static SchemaType type(Parser *parser, int depth) {
  if (next_char(parser) == '.' && starts_with(parser->at, "..."))
    fail_here(parser, "'...' stands for any number of values, which no typed binding can spell");
  SchemaType result = {.base = next_char(parser) == '(' ? "" : scan_word(parser, "a type")};
  while (accept_token(parser, "."))
    result.base = format(parser->arena, "%s.%s", result.base, scan_word(parser, "a type"));
  if (strstr("  Await Dict Future RRef Union ", format(parser->arena, " %s ", result.base)))
    result = type_with_items(parser, result.base, depth);
  Text suffix = {.arena = parser->arena};
  for (;;) {
    if (!result.annotation && (result.annotation = annotation(parser)))
      result.annotation_at = suffix.length;
    if (accept_token(parser, "?")) {
      text_add(&suffix, "?");
    } else if (accept_token(parser, "[")) {
      check_depth(parser, depth++);
      next_char(parser);
      const char *start = parser->at;
      skip_digits(parser);
      text_printf(&suffix, "[%s]", text_since(parser, start));
      expect_token(parser, "]");
    } else {
      break;
    }
  }
  result.suffix = text_string(&suffix);
  return result;
}

static Literal literal(Parser *parser, int depth) {
  Literal result = {.kind = LITERAL_WORD};
  char first = next_char(parser);
  const char *start = parser->at;
  if (accept_token(parser, "[")) {
    check_depth(parser, depth);
    Strings texts = {0};
    if (next_char(parser) != ']')
      do {
        Literal item = literal(parser, depth + 1);
        PUSH(parser->arena, result.items, item);
        PUSH(parser->arena, texts, item.text);
      } while (accept_token(parser, ","));
    expect_token(parser, "]");
    result.kind = LITERAL_LIST;
    result.text = format(parser->arena, "[%s]", join(parser->arena, texts, ","));
    return result;
  }
  if (first == '"' || first == '\'') {
    result.kind = LITERAL_STRING;
    result.string = scan_string(parser);
  } else if ((is_word(first) && !is_digit(first)) || starts_with(start, "-inf")) {
    parser->at += first == '-';
    scan_word(parser, "a default value");
  } else {
    result.kind = scan_number(parser);
  }
  result.text = text_since(parser, start);
  return result;
}

static Argument typed(Parser *parser) {
  next_char(parser);
  int offset = (int)(parser->at - parser->source);
  return (Argument){.type = type(parser, 1), .offset = offset};
}

static void add(Parser *parser, Arguments *list, Argument argument, size_t most) {
  if (list->count == most)
    fail_here(parser, format(parser->arena, "the list is over the limit of %zu items", most));
  PUSH(parser->arena, *list, argument);
}

static void items(Parser *parser) {
  bool keyword_only = false;
  do {
    if (!keyword_only && accept_token(parser, "*")) {
      keyword_only = true;
      expect_token(parser, ",");
    }
    Argument argument = typed(parser);
    argument.name = place_name(parser, "an argument's name");
    argument.keyword_only = keyword_only;
    EACH (earlier, parser->schema->arguments)
      if (same(earlier->name, argument.name))
        fail_here(parser, format(parser->arena, "two arguments are named '%s'", argument.name));
    if (accept_token(parser, "=")) {
      Literal *value = NEW(parser->arena, Literal);
      *value = literal(parser, 1);
      argument.default_value = value;
    }
    add(parser, &parser->schema->arguments, argument, MOST_ARGUMENTS);
  } while (accept_token(parser, ","));
}

static void result(Parser *parser) {
  Argument argument = typed(parser);
  if (is_word(next_char(parser)))
    argument.name = place_name(parser, "a result's name");
  add(parser, &parser->schema->results, argument, MOST_RESULTS);
}

static void results(Parser *parser) {
  const char *start = parser->at;
  if (accept_token(parser, "(")) {
    if (next_char(parser) != ')')
      do
        result(parser);
      while (accept_token(parser, ","));
    expect_token(parser, ")");
    if (next_char(parser) != '[' && *parser->at != '?')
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
    fail_here(&parser, format(context->arena, "it is over the limit of %d bytes", LONGEST_SCHEMA));

  schema->base = name(&parser, "an operator's name");
  if (accept_token(&parser, "::")) {
    schema->space = same(schema->base, "aten") ? NULL : schema->base;
    schema->base = name(&parser, "an operator's name");
  }
  schema->overload = accept_token(&parser, ".") ? name(&parser, "an overload's name") : "";
  print_schema(context->arena, schema); // so that later errors have the name

  expect_token(&parser, "(");
  if (next_char(&parser) != ')')
    items(&parser);
  if (!accept_token(&parser, ")"))
    fail_expecting(&parser, "',' or ')'");
  expect_token(&parser, "->");
  results(&parser);
  if (next_char(&parser))
    fail_here(&parser, "unexpected text after the results");
  if (parser.failed)
    return NULL;
  print_schema(context->arena, schema);
  if (strlen(schema->text) > LONGEST_SCHEMA)
    fail_here(&parser, format(context->arena, "it is over the limit of %d bytes", LONGEST_SCHEMA));
  return parser.failed ? NULL : schema;
}
