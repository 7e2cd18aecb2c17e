// The folders of targets that a configuration has had, and has no longer. Those in its `output`
// are found by their manifests. Any other is recorded in `.atenbind-folders`, beside it.
#pragma once

#include "cli/options.h"
#include "emit/output.h"

// Adds an empty output for each.
void add_dropped(Context *context, const Options *options, Outputs *outputs);

void record_folders(Context *context, const Options *options, Outputs outputs);
