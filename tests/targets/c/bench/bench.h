#pragma once

#include <atenbind/everyday.h>
#include <stdio.h>
#include <stdlib.h>

void set_up_calls(void);

// Each returns false if it has no work of that name.
bool run_calls(const char *name, int64_t count);
bool run_model(const char *name, int64_t count, const char *path);
