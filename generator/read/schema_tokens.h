// The tokens of a schema, for the rules of schema_parse.c.
#pragma once

#include "read/schema.h"

typedef struct {
  Context *context;
  Arena *arena;
  const char *source, *at;
  Schema *schema;
  bool failed;
} Parser;

// Only the first error is reported: the rules then see an empty input, and unwind.
void fail_here(Parser *parser, const char *message);
void fail_expecting(Parser *parser, const char *what);

// These pass over spaces first.
char next_char(Parser *parser);
bool accept_token(Parser *parser, const char *token);
void expect_token(Parser *parser, const char *token);
const char *scan_word(Parser *parser, const char *what);

// These start exactly at `at`. A string comes back with its escapes decoded.
const char *scan_string(Parser *parser);
LiteralKind scan_number(Parser *parser);
void skip_digits(Parser *parser);

const char *text_since(Parser *parser, const char *start);
