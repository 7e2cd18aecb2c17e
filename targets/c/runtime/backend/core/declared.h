// Functions that the shim has a schema for, but no C++ declaration.
#pragma once

#include "call.h"

namespace atb {

void call_declared(Call &call);

} // namespace atb
