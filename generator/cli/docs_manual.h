// The manual, as a part of the site that `atenbind docs` writes.
#pragma once

#include "emit/output.h"

void add_page(Arena *arena, Output *output, const char *path, const char *text);

// Adds its pages under src/manual/, and their chapters to `contents`.
void add_manual(Context *context, Output *output, Text *contents);

const char *manual_folder(Context *context);
