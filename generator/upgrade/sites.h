// Which forms a word in a user's source can be a call of.
#pragma once

#include "upgrade/tokens.h"
#include "upgrade/verdict.h"

// What a file gives a meaning of its own.
typedef struct {
  Arena *arena;
  Map declared; // by name: the first token of its value, if it is declared once and has one
  Map imported; // the packages that it names in quotes
} Scope;

Scope read_scope(Arena *arena, Tokens tokens);

typedef struct {
  Call call;
  bool exact; // its arguments were read; otherwise it may be any call of its form
} Reading;

typedef VECTOR(Reading) Readings;

// `namesakes` are the forms that are called by that word.
Readings read_site(const Scope *scope, const Token *word, Forms namesakes);
