// The schemas that an `autogen` key only names. With these, a YAML alone gives every operator.
#pragma once

#include "read/schema.h"

// Derives the functional or out variant of `source` that is called `name`, or returns NULL if
// neither is.
Schema *derive_variant(Arena *arena, const Schema *source, const char *name);
