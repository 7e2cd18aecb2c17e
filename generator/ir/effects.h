// Which functions are pure, and which cannot fail.
#pragma once

#include "ir/ir.h"

// Sets `is_pure` and `is_infallible`, from the schemas, the tags and libtorch-decls/effects.yaml.
void find_effects(Context *context, Api *api);
