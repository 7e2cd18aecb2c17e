// Gives each option its sentence, from libtorch-decls/options.yaml.
#ifndef ATENBIND_IR_OPTION_SUMMARIES_H
#define ATENBIND_IR_OPTION_SUMMARIES_H

#include "ir/ir.h"

void add_option_summaries(Context *context, Api *api);

#endif
