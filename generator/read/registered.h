// Asks a libtorch which operators it has registered. Only running its C++ can tell, so this
// compiles and runs a small program against it.
#pragma once

#include "read/locate.h"

typedef struct {
  Strings own;   // libtorch's schemas outside aten, sorted
  Strings added; // those that the libraries registered
} Registered;

Registered read_registered(Context *context, Libtorch libtorch, Strings libraries);
