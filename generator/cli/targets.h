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

typedef struct {
  const char *name;
  Target *target;
} OpenTarget;

typedef VECTOR(OpenTarget) OpenTargets;

// For a command that only asks how things are spelled. It stops at the first error.
OpenTargets open_targets(Context *context, ChosenTargets chosen, const Api *api);
void close_targets(OpenTargets targets);
