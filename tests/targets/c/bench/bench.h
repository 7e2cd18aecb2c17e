#ifndef BENCH_H
#define BENCH_H

#include <atenbind.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check(atb_error *error) {
  if (error) {
    fprintf(stderr, "%s: %s\n", error->function, error->message);
    exit(1);
  }
}

void set_up_calls(void);

// Each returns false if it has no work of that name.
bool run_calls(const char *name, int64_t count);
bool run_model(const char *name, int64_t count, const char *path);

#endif
