// Runs another program, or asks it a question.
#pragma once

#include "base/text.h"

// Lets it use this program's own streams. Returns its status, or -1 with errno set.
int run_program(const char *const *arguments);

// Runs `arguments`, which end with NULL, from PATH and with no shell. Returns the first line of
// its standard output, or NULL if it is missing or fails.
const char *first_line_of(Arena *arena, const char *const *arguments);

// The same, for all that it writes to either stream. `succeeded` tells how it ended.
const char *output_of(Arena *arena, const char *const *arguments, bool *succeeded);
