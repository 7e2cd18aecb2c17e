// A folder's `.atenbind-files`. It lists what atenbind has written there, so that it never removes
// anything else, and says which version wrote that, and from what.
#pragma once

#include "base/files.h"

#define MANIFEST_FILE ".atenbind-files"
#define SITE_FILE "book.toml"

typedef struct {
  const char *text;    // as it was found, or NULL if there is none
  const char *version; // NULL from 0.1.0, which gave none
  const char *digest;  // of the inputs and the files
  Strings shared;      // the operators that have their family's name without a pin in the table
  Strings paths;
} Manifest;

Manifest read_manifest(Context *context, const char *folder, bool warn);
const char *print_manifest(Arena *arena, Manifest manifest);

// Whether `generate` wrote to this folder. One that `docs` wrote to has a manifest too.
bool holds_bindings(Context *context, const char *folder);
