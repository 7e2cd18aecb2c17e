// Reads libtorch's headers with libclang, whose types go no further than this stage.
#pragma once

#include "read/decls.h"

// `include` is the folder that holds ATen/. Reports errors to the context.
Decls *read_headers(Context *context, const char *include);
