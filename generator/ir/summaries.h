// What a hover shows of a function: a sentence, its names in Python, and PyTorch's page on it.
#pragma once

#include "ir/ir.h"

// Sets `summary`, `python_names` and `link` of every function, from libtorch-decls/summaries.yaml,
// and `summary` of every enum and member, from enums.yaml.
void add_summaries(Context *context, Api *api);
