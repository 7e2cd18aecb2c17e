// Finds the parts of a libtorch, however it was installed.
#pragma once

#include "base/context.h"

typedef struct {
  const char *root; // holds include/ and lib/; NULL if there is no libtorch
  const char *include;
  const char *yaml; // NULL if this installation has none
} Libtorch;

// `folder` is a conda prefix, a virtualenv, a site-packages/torch folder or an unpacked archive.
Libtorch find_libtorch(Arena *arena, const char *folder);

// As find_libtorch, but reports a failure. With a NULL `folder` it tries LIBTORCH, CONDA_PREFIX
// and the current Python, and says which it chose.
Libtorch require_libtorch(Context *context, const char *folder);
