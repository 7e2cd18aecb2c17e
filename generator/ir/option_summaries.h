// Gives each option its sentence, from libtorch-decls/options.yaml.
#pragma once

#include "ir/ir.h"

void add_option_summaries(Context *context, Api *api);
