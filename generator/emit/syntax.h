// How each kind of file writes a comment.
#ifndef ATENBIND_EMIT_SYNTAX_H
#define ATENBIND_EMIT_SYNTAX_H

#include "base/text.h"

typedef struct {
  const char *suffixes;     // or whole names, with a space on each side
  const char *line;         // starts a comment that ends with its line, or NULL
  const char *open, *close; // of any other comment, or NULL
  const char *mark;         // the language's own way to say "generated", or NULL
  bool is_data;             // it holds no calls
  bool backticks_quote;
} Syntax;

// `.go`, or the whole name of a file that has no suffix.
const char *suffix_of(const char *path);

// NULL for a kind of file that is unknown, or that cannot hold a comment.
const Syntax *syntax_of(const char *path);

#endif
