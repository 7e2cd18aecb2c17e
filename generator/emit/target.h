// A target: a folder whose target.lua spells the IR in one language. Each runs in a Lua state of
// its own. docs/targets-reference.md describes the interface.
#ifndef ATENBIND_EMIT_TARGET_H
#define ATENBIND_EMIT_TARGET_H

#include "emit/output.h"
#include "emit/project.h"
#include "ir/compare.h"
#include "read/yaml.h"

enum { TARGET_INTERFACE = 1 };

typedef struct {
  const char *name, *folder;
  const char *templates;
  const char *overrides; // a folder of templates that replace the target's own, or NULL
  Pairs settings;
  Project project;
} TargetSpec;

typedef struct Target Target;

// These return NULL or false after reporting an error.
Target *open_target(Context *context, const TargetSpec *spec, const Api *api);
bool run_target(Target *target, Output *output);

// `aspect` is "name" or "signature". The function belongs to the target's API.
const char *spell_function(Target *target, const char *aspect, const Function *function);

// What the target sees of the API that it was opened with.
const Api *target_view(const Target *target);

Callers target_callers(const Target *target);
void close_target(Target *target);

#endif
