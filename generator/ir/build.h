// Builds the IR from the facts about a libtorch and the checked-in tables.
#pragma once

#include "ir/shared_names.h"
#include "read/yaml.h"

typedef struct {
  const Node *names;        // a project's own short names, or NULL
  Strings only;             // globs that choose the operators; none chooses all
  const Node *summaries;    // and its own sentences
  Strings exclude;          // globs that take operators away again
  Strings pins;             // besides libtorch-decls/shared_names.yaml
  bool keep_going;          // skip an operator that cannot be bound, with a warning
  const Decls *established; // see `junior`; may be NULL
  bool one_of_two; // a glob or a name may be meant for the release that this is compared with
  bool types_only; // let names collide
} BuildOptions;

// A glob matches `name.overload`, or the name alone.
bool matches_any(Strings globs, const Schema *schema);

// Returns NULL after reporting errors.
Api *build_api(Context *context, const Decls *decls, BuildOptions options);

// The same again with more rows of `names`, which win. Returns NULL after reporting errors.
Api *rebuild_with_names(Context *context, const Api *api, const Node *names);
