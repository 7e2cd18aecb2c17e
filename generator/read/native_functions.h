// Reads libtorch's native_functions.yaml, or an extension's file of the same form.
#pragma once

#include "read/decls.h"

// Reports errors to the context, and returns the entries that had none.
Decls *read_native_functions(Context *context, const char *path);
