// How the folders differ from what would be written there.
#pragma once

#include "emit/output.h"

typedef struct {
  const char *kind; // changed, missing, stale, or dropped for a whole folder
  const char *path;
  int line;         // the first that differs, or 0
  const char *diff; // a short one for each folder's first few changes, else NULL
} Difference;

typedef struct {
  VECTOR(Difference) files;
  const char *written_by; // the version of atenbind that wrote some folder, if that is another
  bool only_version;      // the inputs and the files are as that version left them
} Differences;

// Writes nothing.
Differences find_differences(Context *context, Outputs outputs);
