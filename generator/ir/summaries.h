// What a hover shows of a function: a sentence, its names in Python, and PyTorch's page on it.
#pragma once

#include "ir/ir.h"
#include "read/yaml.h"

// Sets `summary`, `python_names` and `link` of every function, from libtorch-decls/summaries.yaml,
// and `summary` of every enum and member, from enums.yaml. `own` has a project's rows, which win.
void add_summaries(Context *context, Api *api, const Node *own);

// Of an operator's row: `add` for `add_.Scalar`, and `myops::scale` for an extension's.
const char *summary_key(Arena *arena, const Schema *schema);
