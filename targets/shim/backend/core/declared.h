// Functions that have no kernel: an extension's operators, and those that this libtorch declares
// otherwise than the binding does, or not at all. They go through the dispatcher, or are errors.
#pragma once

#include "call.h"

namespace atb {

void call_declared(Call &call);

namespace runtime {

bool is_operator_available(const std::string &name);

} // namespace runtime
} // namespace atb
