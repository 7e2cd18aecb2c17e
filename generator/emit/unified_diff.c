#include "emit/unified_diff.h"

enum { CONTEXT = 2, REACH = 24 };

static bool agree(Strings a, size_t i, Strings b, size_t j) {
  for (size_t k = 0; k < CONTEXT; k++) {
    if (i + k >= a.count || j + k >= b.count)
      return i + k == a.count && j + k == b.count;
    if (!same(a.items[i + k], b.items[j + k]))
      return false;
  }
  return true;
}

static size_t at_most(size_t value, size_t limit) {
  return value < limit ? value : limit;
}

// The fewest lines to drop from each side, from `start`, for them to agree again.
static bool resynchronise(Strings a, Strings b, size_t start, size_t *end_a, size_t *end_b) {
  for (size_t total = 1; total <= REACH; total++)
    for (size_t dropped = 0; dropped <= total; dropped++) {
      *end_a = start + dropped;
      *end_b = start + total - dropped;
      if (agree(a, *end_a, b, *end_b))
        return true;
    }
  *end_a = at_most(start + REACH / 2, a.count);
  *end_b = at_most(start + REACH / 2, b.count);
  return false;
}

static void add_lines(Text *text, char mark, Strings lines, size_t from, size_t to) {
  for (size_t i = from; i < to; i++)
    text_printf(text, "%c%s\n", mark, lines.items[i]);
}

const char *short_diff(Arena *arena, const char *path, const char *found, const char *expected) {
  Strings a = split_lines(arena, found), b = split_lines(arena, expected);
  size_t start = 0, end_a, end_b;
  while (start < a.count && start < b.count && same(a.items[start], b.items[start]))
    start++;
  if (start == a.count && start == b.count)
    return "  only the line endings differ; generated files end each line with LF\n";

  bool synchronised = resynchronise(a, b, start, &end_a, &end_b);
  size_t first = start - at_most(start, CONTEXT);
  size_t after = synchronised ? at_most(CONTEXT, a.count - end_a) : 0;
  Text text = {.arena = arena};
  text_printf(&text, "--- %s\n+++ %s (generated)\n@@ -%zu,%zu +%zu,%zu @@\n", path, path, first + 1,
              end_a + after - first, first + 1, end_b + after - first);
  add_lines(&text, ' ', a, first, start);
  add_lines(&text, '-', a, start, end_a);
  add_lines(&text, '+', b, start, end_b);
  add_lines(&text, ' ', a, end_a, end_a + after);
  return text_string(&text);
}
