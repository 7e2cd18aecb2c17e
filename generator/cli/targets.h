// Which targets a command works with, and where each one writes.
#pragma once

#include "cli/options.h"
#include "emit/target.h"

typedef struct {
  TargetSpec spec;
  const char *output;
} ChosenTarget;

typedef VECTOR(ChosenTarget) ChosenTargets;

Strings bundled_targets(Context *context);

// Reports errors to the context.
ChosenTargets choose_targets(Context *context, const Options *options);

// The configuration's pins, and those that the targets' earlier output has recorded.
Strings remembered_pins(Context *context, const Options *options, ChosenTargets chosen);
