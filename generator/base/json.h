// Writes indented JSON to a stream. `key` is NULL for an array's item and for the top value.
#pragma once

#include "base/text.h"

#include <stdio.h>

typedef struct {
  FILE *stream;
  int depth;
  bool has_items; // in the innermost open array or object
} Json;

// `bracket` is one of `{ [` to open, and one of `} ]` to close.
void json_open(Json *json, const char *key, char bracket);
void json_close(Json *json, char bracket);

// A NULL string is written as null.
void json_string(Json *json, const char *key, const char *string);
void json_strings(Json *json, const char *key, Strings strings);
void json_bool(Json *json, const char *key, bool value);

// `spelling` is a number, as JSON spells it.
void json_number(Json *json, const char *key, const char *spelling);
