// From the options to the files of every chosen target, in memory.
#pragma once

#include "cli/targets.h"

// With --keep-going, this drops from `api` each operator that some target cannot bind.
Outputs render_targets(Context *context, const Options *options, ChosenTargets chosen, Api *api);

// All that `generate` would do, the folders of dropped targets included. Returns NULL after errors.
const Api *render(Context *context, const Options *options, Outputs *outputs);

const char *folders_of(Arena *arena, Outputs outputs);
