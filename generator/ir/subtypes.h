// Which subtype of an object each of a function's parameters and results has.
#pragma once

#include "ir/types.h"

// Returns what is wrong with the declaration, or NULL.
const char *note_subtypes(const TypeSet *types, const RuntimeEntry *entry, Function *function);
