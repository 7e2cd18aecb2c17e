// The usual case of rendering, in which no target fails: each runs in a process of its own, as many
// at once as there are processors. Unlike threads, processes can all start from one Lua state that
// has the IR already, and need not free it piece by piece.
#pragma once

#include "cli/targets.h"

// Returns no outputs, and says nothing, if any target failed. Running them in turn then gives the
// messages, and skips operators, in an order that never changes.
Outputs render_in_parallel(Context *context, ChosenTargets chosen, const Api *api);
