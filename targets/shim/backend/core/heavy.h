// Which calls are heavy. A host whose tasks outnumber its threads runs only a few of those at once,
// since each holds a thread, and each such thread gets a team of OpenMP's.
#pragma once

#include "../../front/bridge.h"

namespace atb {

// A guess from the sizes of the arguments, made before they are checked.
bool is_heavy(const atb_function &function, const atb_value *arguments) noexcept;

// An operator that gives a view or answers a query, whatever the size of its tensor.
bool is_always_quick(const char *name) noexcept;

namespace runtime {

int64_t heavy_call_limit();
void set_heavy_call_limit(int64_t count);
int64_t callback_call_limit();

} // namespace runtime
} // namespace atb
