// Asks another program a question.
#pragma once

#include "base/text.h"

// Runs `arguments`, which end with NULL, from PATH and with no shell. Returns the first line of
// its standard output, or NULL if it is missing or fails.
const char *first_line_of(Arena *arena, const char *const *arguments);

// The same, for all that it writes to either stream. `succeeded` tells how it ended.
const char *output_of(Arena *arena, const char *const *arguments, bool *succeeded);
