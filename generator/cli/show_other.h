// For `atenbind show`: the names that are neither a function nor a type.
#pragma once

#include "ir/ir.h"

// What libtorch-decls/elsewhere.yaml says of a name of Python's, or NULL. `is_offered` tells
// whether the bindings have it in some form.
const char *describe_elsewhere(Context *context, const char *name, bool *is_offered);

// A namespace, a subtype, a member of an enum, or an argument of some functions. NULL if it is
// none.
const char *describe_other(Arena *arena, const Api *api, const char *name);

// The manual's lines that have the name in a code span, as a language's own names are. NULL if none
// does.
const char *describe_from_manual(Context *context, const char *name);
