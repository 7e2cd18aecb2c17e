// From the SOURCE flags to declarations, and on to the IR.
#pragma once

#include "cli/options.h"
#include "ir/ir.h"

// These return NULL after reporting errors. With no source, `search` looks for an installed
// libtorch; otherwise the newest bundled snapshot is read.
Decls *load_decls(Context *context, Source source, Strings extensions, bool search);
Api *load_api(Context *context, const Options *options, Source source);

// With --keep-going, the newest bundled release, whose operators keep a name that two want.
const Decls *established_operators(Context *context, const Options *options);

// What `generate` would see with an operand of `diff` in place of that part of its source: a
// snapshot, a libtorch, libtorch's YAML, or an extension's.
Api *load_operand(Context *context, const Options *options, const char *operand);

// The releases that have a bundled snapshot, oldest first.
Strings bundled_releases(Context *context);
