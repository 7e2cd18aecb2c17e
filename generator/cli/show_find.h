// Which functions `atenbind show NAME` means.
#pragma once

#include "ir/ir.h"

// Those that have this name in a schema, in Python or in a binding, whichever fits best.
Functions find_functions(Arena *arena, const Api *api, const char *name);

// One function of each public family whose name and sentence have all of these words.
Functions search_summaries(Arena *arena, const Api *api, const char *words);

// A hint at a name that is close to this unknown one, or "".
const char *near_function(Arena *arena, const Api *api, const char *name);

// The schema's name without an operator's overload.
const char *family_of(Arena *arena, const Function *function);

// The operators, then the runtime's functions, then the namespaces'.
Functions all_functions(Arena *arena, const Api *api);
