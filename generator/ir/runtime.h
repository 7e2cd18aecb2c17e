// From the runtime's declarations to functions of the IR.
#ifndef ATENBIND_IR_RUNTIME_H
#define ATENBIND_IR_RUNTIME_H

#include "ir/types.h"

// Adds them to `api`, which has its operators already.
void build_runtime(Context *context, TypeSet *types, Api *api);

#endif
