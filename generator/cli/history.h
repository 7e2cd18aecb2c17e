// The project as it was at a git commit, for `diff --since`.
#pragma once

#include "cli/options.h"
#include "ir/ir.h"

// Reads that commit's configuration, snapshot and extensions. `then` gets the options that they
// make. Returns NULL after reporting errors.
Api *load_history(Context *context, const Options *options, Options *then);
