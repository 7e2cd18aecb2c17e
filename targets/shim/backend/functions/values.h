// The functions of libtorch-decls/runtime/values.yaml.
#pragma once

#include "functions.h"

namespace atb::runtime {

Tensor isolated_copy(const Tensor &self);
void fix_numerics();

// For a switch that is about to be set. `changes` is false if it has that value already.
void require_unfixed_numerics(bool changes);

} // namespace atb::runtime
