// Compiles a template to Lua. A line that starts with `% ` is a statement, and `${expr}` inserts a
// value; `%%` at the start of a line and `$${` stand for `%` and `${`. One line of the template is
// one line of Lua, so Lua's errors carry the template's own line numbers.
#pragma once

#include "base/context.h"

// The chunk takes two arguments: its environment, and a function that appends its own arguments
// to the output. Returns NULL after reporting errors.
const char *compile_template(Context *context, const char *source, const char *path);
