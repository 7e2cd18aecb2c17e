// What the sections of `atenbind doctor` share.
#pragma once

#include "cli/options.h"

typedef struct {
  Context *context;
  Arena *arena;
  int problems;
} Doctor;

static inline void fact(const Doctor *doctor, const char *label, const char *text) {
  fprintf(doctor->context->out, "  %-12s%s\n", label, text);
}

// Lists what the project must still set before strangers can use its packages.
void examine_publishing(const Doctor *doctor, const Options *options);
