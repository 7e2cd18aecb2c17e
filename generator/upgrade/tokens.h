// A user's source file as words, literals and punctuation, without its comments. This is no
// parser: it knows only what the languages have in common, and how each writes a comment.
#pragma once

#include "emit/syntax.h"

typedef enum { TOKEN_END, TOKEN_WORD, TOKEN_INT, TOKEN_FLOAT, TOKEN_STRING, TOKEN_MARK } TokenKind;

typedef struct {
  TokenKind kind;
  const char *text; // of a string, without its quotes
  int line;
  bool spaced; // white space comes before it
} Token;

typedef VECTOR(Token) Tokens;

// TOKEN_END stands before the first and after the last, twice, so that a reader may look around.
// The code inside an interpolated string comes after all the rest. `syntax` may be NULL.
Tokens tokenize(Arena *arena, const char *text, const Syntax *syntax);

static inline bool is_mark(const Token *token, const char *text) {
  return token->kind == TOKEN_MARK && same(token->text, text);
}
