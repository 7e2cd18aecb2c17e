// From a schema to a function's parameters and results.
#pragma once

#include "ir/types.h"

// Completes a function that has its declaration, home and role. Returns NULL, or what is wrong
// with the argument or result that it points `culprit` at.
const char *build_signature(TypeSet *types, Function *function, const Argument **culprit);
