// Which calls are sure to be brief. A host may make those in a way that holds up its collector.
#pragma once

#include "routes.h"

namespace atb {

// Judged before the arguments are checked. In doubt, and for a function's first call, it is false.
bool is_quick(Route &route, const atb_value *arguments) noexcept;

// What the dispatcher's tags say of an operator.
Pace pace_of_operator(const char *name) noexcept;

} // namespace atb
