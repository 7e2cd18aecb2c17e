#include "base/context.h"

enum { MOST_ERRORS_SHOWN = 20, CARET_REACH = 60 };

Context context_open(FILE *out, FILE *err, const char *data) {
  Arena first = {0};
  Arena *arena = NEW(&first, Arena);
  *arena = first;
  return (Context){.arena = arena, .out = out, .err = err, .data = data};
}

void context_close(Context *context) {
  if (context->errors > MOST_ERRORS_SHOWN)
    fprintf(context->err, "atenbind: %d more errors are not shown\n",
            context->errors - MOST_ERRORS_SHOWN);
  Arena arena = *context->arena;
  arena_free(&arena);
}

// Input may hold control characters, which must not reach a terminal.
static void put_visible(FILE *stream, const char *text, size_t most) {
  for (size_t i = 0; text[i] && i < most; i++)
    fputc((unsigned char)text[i] < ' ' && text[i] != '\n' ? '?' : text[i], stream);
}

static void report(Context *context, Location where, const char *level, const char *message) {
  if (!context->err || context->errors > MOST_ERRORS_SHOWN)
    return;
  fputs(where.file ? where.file : "atenbind", context->err);
  if (where.line)
    fprintf(context->err, ":%d:%d", where.line, where.column ? where.column : 1);
  fprintf(context->err, ": %s: ", level);
  put_visible(context->err, message, 2000);
  fputc('\n', context->err);
}

#define REPORT(level)                                                                              \
  va_list arguments;                                                                               \
  va_start(arguments, pattern);                                                                    \
  report(context, where, level, format_list(context->arena, pattern, arguments));                  \
  va_end(arguments)

void error_at(Context *context, Location where, const char *pattern, ...) {
  context->errors += !context->forgiving;
  REPORT(context->forgiving ? "warning" : "error");
}

void warning_at(Context *context, Location where, const char *pattern, ...) {
  REPORT("warning");
}

void note_at(Context *context, Location where, const char *pattern, ...) {
  REPORT("note");
}

void list_skipped(Context *context) {
  if (context->skipped.count) {
    fprintf(context->err, "atenbind: warning: operators skipped (%zu): ", context->skipped.count);
    put_visible(context->err, join(context->arena, context->skipped, ", "), SIZE_MAX);
    fputc('\n', context->err);
  }
  context->skipped = (Strings){0};
}

void show_caret(Context *context, const char *line, size_t offset) {
  if (!context->err || context->errors > MOST_ERRORS_SHOWN)
    return;
  size_t start = offset > CARET_REACH ? offset - CARET_REACH : 0;
  fputs("  ", context->err);
  put_visible(context->err, line + start, (size_t)2 * CARET_REACH);
  fprintf(context->err, "\n  %*s^\n", (int)(offset - start), "");
}
