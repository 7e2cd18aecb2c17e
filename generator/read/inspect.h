// What an installed libtorch's files say about it, without parsing or loading any of them.
#pragma once

#include "read/locate.h"

typedef struct {
  const char *version; // NULL if the headers do not say
  const char *abi;     // NULL if the libraries are missing
  const char *standard;
  Strings backends;
} Inspection;

Inspection inspect_libtorch(Context *context, Libtorch libtorch);
