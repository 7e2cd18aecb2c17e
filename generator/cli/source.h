// From the SOURCE flags to declarations, and on to the IR.
#ifndef ATENBIND_CLI_SOURCE_H
#define ATENBIND_CLI_SOURCE_H

#include "cli/options.h"
#include "ir/ir.h"

// These return NULL after reporting errors. With no source, `search` looks for an installed
// libtorch; otherwise the newest bundled snapshot is read.
Decls *load_decls(Context *context, Source source, Strings extensions, bool search);
Api *load_api(Context *context, const Options *options, Source source);

// The source that an operand of `diff` names: a snapshot, a libtorch or a YAML file.
Source source_named(Context *context, const char *operand);

// The releases that have a bundled snapshot, oldest first.
Strings bundled_releases(Context *context);

#endif
