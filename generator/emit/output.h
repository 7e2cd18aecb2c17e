// The files of one target, and the folder that they go to.
#pragma once

#include "base/map.h"
#include "emit/manifest.h"

typedef struct {
  const char *path; // inside the folder
  Bytes content;
  uint64_t hash; // of both
} OutputFile;

typedef struct {
  const char *folder;
  VECTOR(OutputFile) files;
  Map by_path;
  Strings shared;  // for the manifest
  uint64_t inputs; // a hash of all that decides the files, but for atenbind itself
  bool dropped;    // no target writes here any more
} Output;

typedef VECTOR(Output *) Outputs;

typedef struct {
  size_t written, removed, unchanged;
} Tally;

OutputFile output_file(const char *path, Bytes content);
void add_file(Arena *arena, Output *output, OutputFile file);

// What the output's manifest should say.
Manifest manifest_of(Arena *arena, const Output *output);

// The listed files that are there, and that the output no longer has.
Strings stale_paths(Arena *arena, const Output *output, Strings listed);

// Writes the files that changed and removes the stale ones. Nothing is replaced until all is
// written, so a failure leaves the folders as they were, and a kill leaves only whole files.
// A file of the user's own that is in the way is an error.
bool write_outputs(Context *context, Outputs outputs, Tally *tally);
