// The commands. Each returns the process's exit status.
#pragma once

#include "cli/options.h"

// The whole program, as a library call: `words` is argv without the program's name.
int run_atenbind(Context *context, int count, char **words);

int run_import(Context *context, const Options *options);
int run_schemas(Context *context, const Options *options);
int run_generate(Context *context, const Options *options);
int run_check(Context *context, const Options *options);
int run_docs(Context *context, const Options *options);
int run_diff(Context *context, const Options *options);
int run_ir(Context *context, const Options *options);
int run_show(Context *context, const Options *options);
int run_new_target(Context *context, const Options *options);
int run_conform(Context *context, const Options *options);
int run_doctor(Context *context, const Options *options);
