#include "base/text.h"

#include <stdio.h>

void text_add_bytes(Text *text, const char *bytes, size_t length) {
  if (text->length + length >= text->capacity) {
    text->capacity = 2 * (text->length + length) + 32;
    char *larger = arena_alloc(text->arena, text->capacity);
    if (text->length)
      memcpy(larger, text->data, text->length);
    text->data = larger;
  }
  memcpy(text->data + text->length, bytes, length);
  text->length += length;
  text->data[text->length] = '\0';
}

void text_add(Text *text, const char *string) {
  text_add_bytes(text, string, strlen(string));
}

void text_printf(Text *text, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  text_add(text, format_list(text->arena, pattern, arguments));
  va_end(arguments);
}

const char *text_string(const Text *text) {
  return text->data ? text->data : "";
}

char *copy_bytes(Arena *arena, const char *bytes, size_t length) {
  return memcpy(arena_alloc(arena, length + 1), bytes, length);
}

const char *format_list(Arena *arena, const char *pattern, va_list arguments) {
  char small[256];
  va_list first;
  va_copy(first, arguments);
  // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the analyzer loses track of va_copy
  int length = vsnprintf(small, sizeof small, pattern, first);
  va_end(first);
  if (length < (int)sizeof small)
    return length < 0 ? "" : copy_bytes(arena, small, (size_t)length);
  char *string = arena_alloc(arena, (size_t)length + 1);
  vsnprintf(string, (size_t)length + 1, pattern, arguments);
  return string;
}

const char *format(Arena *arena, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const char *string = format_list(arena, pattern, arguments);
  va_end(arguments);
  return string;
}

bool ends_with(const char *string, const char *suffix) {
  size_t length = strlen(string), tail = strlen(suffix);
  return length >= tail && same(string + length - tail, suffix);
}

const char *without_suffix(Arena *arena, const char *string, const char *suffix) {
  return ends_with(string, suffix) ? copy_bytes(arena, string, strlen(string) - strlen(suffix))
                                   : string;
}

bool is_identifier(const char *string) {
  for (const char *c = string; *c; c++)
    if (!is_word(*c))
      return false;
  return *string && !is_digit(*string);
}

static char lower(char c) {
  return (char)(is_upper(c) ? c - 'A' + 'a' : c);
}

const char *lower_case(Arena *arena, const char *string) {
  char *copy = copy_bytes(arena, string, strlen(string));
  for (char *c = copy; *c; c++)
    *c = lower(*c);
  return copy;
}

const char *letters_of(Arena *arena, const char *name) {
  char *letters = arena_alloc(arena, strlen(name) + 1), *end = letters;
  for (; *name; name++)
    if (*name != '_')
      *end++ = lower(*name);
  *end = '\0';
  return letters;
}

const char *snake_case(Arena *arena, const char *string) {
  char *snake = arena_alloc(arena, 2 * strlen(string) + 1), *end = snake;
  for (const char *c = string; *c; c++) {
    if (*c == '_')
      continue;
    bool starts_word = end > snake && (c[-1] == '_' || (is_upper(*c) && is_lower(c[-1])) ||
                                       (is_upper(*c) && is_lower(c[1])));
    if (starts_word)
      *end++ = '_';
    *end++ = lower(*c);
  }
  return snake;
}

Strings split(Arena *arena, const char *string, const char *separators) {
  Strings pieces = {0};
  while (*(string += strspn(string, separators))) {
    size_t length = strcspn(string, separators);
    PUSH(arena, pieces, copy_bytes(arena, string, length));
    string += length;
  }
  return pieces;
}

Strings split_lines(Arena *arena, const char *string) {
  Strings lines = {0};
  while (*string) {
    size_t length = strcspn(string, "\n");
    PUSH(arena, lines, copy_bytes(arena, string, length - (length && string[length - 1] == '\r')));
    string += length + (string[length] == '\n');
  }
  return lines;
}

const char *join(Arena *arena, Strings strings, const char *separator) {
  Text text = {.arena = arena};
  for (size_t i = 0; i < strings.count; i++) {
    text_add(&text, i ? separator : "");
    text_add(&text, strings.items[i]);
  }
  return text_string(&text);
}

bool contains(Strings strings, const char *string) {
  EACH (item, strings)
    if (same(*item, string))
      return true;
  return false;
}

static int compare_strings(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void sort_unique(Strings *strings) {
  SORT(*strings, compare_strings);
  size_t kept = 0;
  EACH (item, *strings)
    if (!kept || !same(strings->items[kept - 1], *item))
      strings->items[kept++] = *item;
  strings->count = kept;
}

static unsigned long next_number(const char **version) {
  unsigned long number = is_digit(**version) ? strtoul(*version, NULL, 10) : 0;
  *version += strcspn(*version, ".");
  *version += **version == '.';
  return number;
}

int compare_versions(const char *a, const char *b) {
  while (*a || *b) {
    unsigned long x = next_number(&a), y = next_number(&b);
    if (x != y)
      return x < y ? -1 : 1;
  }
  return 0;
}

// FNV-1a. Function ids are made from it, so it is part of the ABI.
uint64_t hash_string(const char *string) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (; *string; string++)
    hash = (hash ^ (unsigned char)*string) * 0x100000001b3U;
  return hash;
}

enum { LONGEST_WORD = 64 };

static size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

// Edits needed, counting a swap of neighbours as one and ignoring case.
static size_t distance(const char *a, const char *b) {
  size_t rows = strlen(a), columns = strlen(b);
  if (rows > LONGEST_WORD || columns > LONGEST_WORD)
    return SIZE_MAX;
  size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
  for (size_t i = 0; i <= rows; i++)
    for (size_t j = 0; j <= columns; j++) {
      if (!i || !j) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                           cost[i - 1][j - 1] + (lower(a[i - 1]) != lower(b[j - 1])));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  return cost[rows][columns];
}

const char *near_miss(Arena *arena, const char *word, Strings candidates) {
  const char *best = NULL;
  size_t least = (strlen(word) + 1) / 3 + 1;
  EACH (candidate, candidates) {
    size_t edits = distance(word, *candidate);
    if (edits < least) {
      least = edits;
      best = *candidate;
    }
  }
  return best ? format(arena, "; did you mean '%s'?", best) : "";
}

// Returns the rest of the glob if its first item takes the letter, and otherwise NULL.
static const char *after_item(const char *glob, char letter) {
  const char *first = glob + 1 + (glob[1] == '!' || glob[1] == '^');
  const char *end = *glob == '[' && *first ? strchr(first + 1, ']') : NULL;
  if (!end)
    return *glob == '?' || *glob == letter ? glob + 1 : NULL;
  bool has = false;
  for (const char *item = first; item < end; item++) {
    const char *last = item[1] == '-' && item + 2 < end ? item + 2 : item;
    has = has || (*item <= letter && letter <= *last);
    item = last;
  }
  return has == (first == glob + 1) ? end + 1 : NULL;
}

bool matches_glob(const char *glob, const char *text) {
  const char *after_star = NULL, *retry = NULL;
  while (*text) {
    const char *rest = *glob && *glob != '*' ? after_item(glob, *text) : NULL;
    if (*glob == '*')
      after_star = ++glob, retry = text;
    else if (rest)
      glob = rest, text++;
    else if (after_star)
      glob = after_star, text = ++retry;
    else
      return false;
  }
  return !glob[strspn(glob, "*")];
}
