// The first hunk of a unified diff: enough to see what kind of change it is.
#pragma once

#include "base/text.h"

const char *short_diff(Arena *arena, const char *path, const char *found, const char *expected);
