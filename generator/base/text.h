// Strings in an arena: building, comparing, splitting and respelling them.
#pragma once

#include "base/arena.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined(__MINGW32__) && !defined(__clang__) // where GCC's `printf` is that of an old Windows
#define PRINTF(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#else
#define PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#endif

typedef VECTOR(const char *) Strings;

// A string under construction. Start one with `Text text = {.arena = arena}`.
typedef struct {
  Arena *arena;
  char *data;
  size_t length, capacity;
} Text;

void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_printf(Text *text, const char *pattern, ...) PRINTF(2);
const char *text_string(const Text *text);

char *copy_bytes(Arena *arena, const char *bytes, size_t length);
const char *format(Arena *arena, const char *pattern, ...) PRINTF(2);
const char *format_list(Arena *arena, const char *pattern, va_list arguments);

static inline bool same(const char *a, const char *b) {
  return strcmp(a, b) == 0;
}
static inline bool same_or_absent(const char *a, const char *b) {
  return a && b ? same(a, b) : a == b;
}
static inline bool starts_with(const char *string, const char *prefix) {
  while (*prefix && *prefix == *string)
    prefix++, string++;
  return !*prefix;
}
bool ends_with(const char *string, const char *suffix);
const char *without_suffix(Arena *arena, const char *string, const char *suffix);

// These ignore the locale, so output does not depend on it.
static inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
static inline bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}
static inline bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}
static inline bool is_word(char c) {
  return is_digit(c) || is_lower(c) || is_upper(c) || c == '_';
}
bool is_identifier(const char *string);
const char *lower_case(Arena *arena, const char *string);

// What all the ways of joining a name's words share: `SumDim` and `sum_dim` give `sumdim`.
const char *letters_of(Arena *arena, const char *name);

// `dim_IntList` gives `dim_int_list`. Underscores at the ends and repeated ones are dropped.
const char *snake_case(Arena *arena, const char *string);

// Splits at any of the `separators` and drops empty pieces.
Strings split(Arena *arena, const char *string, const char *separators);

// Splits at each newline and keeps empty lines. A carriage return before a newline is dropped.
Strings split_lines(Arena *arena, const char *string);
const char *join(Arena *arena, Strings strings, const char *separator);
bool contains(Strings strings, const char *string);
void sort_unique(Strings *strings);

// Orders `2.9.1` before `2.10`, and `1.2` with `1.2.0`.
int compare_versions(const char *a, const char *b);

uint64_t hash_string(const char *string);

// Returns "; did you mean 'x'?" if a candidate is close to `word`, and "" otherwise.
const char *near_miss(Arena *arena, const char *word, Strings candidates);

// As fnmatch, which Windows lacks: a glob may have *, ? and sets such as [a-c] or [!_].
bool matches_glob(const char *glob, const char *text);
