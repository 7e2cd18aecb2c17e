// The files of one target, and the folder that they go to. The folder's `.atenbind-files` lists
// what atenbind has written there, so that it never removes anything else.
#ifndef ATENBIND_EMIT_OUTPUT_H
#define ATENBIND_EMIT_OUTPUT_H

#include "base/files.h"
#include "base/map.h"

#define MANIFEST_FILE ".atenbind-files"

typedef struct {
  const char *path; // inside the folder
  Bytes content;
} OutputFile;

typedef struct {
  const char *folder;
  VECTOR(OutputFile) files;
  Map by_path;
} Output;

typedef VECTOR(Output *) Outputs;

typedef struct {
  size_t written, removed, unchanged;
} Tally;

// Writes the files that changed and removes the stale ones. Nothing is replaced until all is
// written, so a failure leaves the folders as they were, and a kill leaves only whole files.
bool write_outputs(Context *context, Outputs outputs, Tally *tally);

// Prints how the folder differs, and returns the number of files that do. Writes nothing.
size_t check_output(Context *context, const Output *output);

#endif
