// What libtorch says that it will remove.
#pragma once

#include "ir/ir.h"

// Sets `deprecated` of operators and of enums' members, from libtorch-decls/deprecations.yaml.
void add_deprecations(Context *context, Api *api);
