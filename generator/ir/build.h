// Builds the IR from the facts about a libtorch and the checked-in tables.
#ifndef ATENBIND_IR_BUILD_H
#define ATENBIND_IR_BUILD_H

#include "ir/ir.h"
#include "read/yaml.h"

typedef struct {
  const Node *names; // a project's own short names, or NULL
  Strings only;      // globs that choose the operators; none chooses all
  bool keep_going;   // skip an operator that cannot be expressed, with a warning
  bool types_only;   // let names collide
} BuildOptions;

// A glob matches `name.overload`, or the name alone. With no glob, every operator is chosen.
bool is_chosen(Strings globs, const Schema *schema);

// Returns NULL after reporting errors.
Api *build_api(Context *context, const Decls *decls, BuildOptions options);

#endif
