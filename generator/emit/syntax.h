// How each kind of file writes a comment, as the targets' files.yaml say.
#pragma once

#include "base/context.h"

typedef struct {
  Strings names;            // endings such as `.go`, or whole names
  const char *line;         // starts a comment that ends with its line, or NULL
  const char *open, *close; // of any other comment, or NULL
  const char *mark;         // the language's own way to say "generated", or NULL
  const char *first_line;   // the start of a line that must stay the first, or NULL
  bool nests;
  bool is_data; // it holds no calls
  bool backticks_quote;
} Syntax;

typedef VECTOR(Syntax) Syntaxes;

// Those of the target in this folder come first, and then those that are bundled.
Syntaxes read_syntaxes(Context *context, const char *folder);

// `.go`, or the whole name of a file that has no suffix.
const char *suffix_of(const char *path);

// NULL for a kind of file that is unknown, or that cannot hold a comment.
const Syntax *syntax_of(Arena *arena, Syntaxes syntaxes, const char *path);
