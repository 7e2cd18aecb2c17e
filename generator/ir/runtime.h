// From the runtime's declarations to functions of the IR.
#pragma once

#include "ir/types.h"

// Adds them to `api`, which has its operators already.
void build_runtime(Context *context, TypeSet *types, Api *api);
