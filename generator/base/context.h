// One run of the generator: its memory, its streams, and the diagnostics that it has collected.
// Stages report an error and carry on, so that one run shows several.
#pragma once

#include "base/text.h"

#include <stdio.h>

typedef struct {
  const char *file; // NULL when the message is about no file
  int line, column; // from 1; 0 when unknown
} Location;

#define NOWHERE ((Location){0})
#define IN_FILE(path) ((Location){(path), 0, 0})

typedef struct {
  Arena *arena;
  FILE *out, *err;     // with no `err`, diagnostics are only counted
  const char *data;    // the folder that holds libtorch-decls/, targets/ and templates/
  const char *program; // this executable
  int errors;
  bool keep_going; // an operator that cannot be bound is skipped
  bool forgiving;  // errors are only warnings for now, as they are about such an operator
  Strings skipped;
} Context;

Context context_open(FILE *out, FILE *err, const char *data);
void context_close(Context *context);

void error_at(Context *context, Location where, const char *pattern, ...) PRINTF(3);
void warning_at(Context *context, Location where, const char *pattern, ...) PRINTF(3);
void note_at(Context *context, Location where, const char *pattern, ...) PRINTF(3);

// Lists the operators that were skipped since the last call.
void list_skipped(Context *context);

// Shows `line` under the last diagnostic, with a caret at `offset`.
void show_caret(Context *context, const char *line, size_t offset);
