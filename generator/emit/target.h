// A target: a folder whose target.lua spells the IR in one language. Each runs in a Lua state of
// its own. docs/targets-reference.md describes the interface.
#pragma once

#include "emit/output.h"
#include "emit/project.h"
#include "ir/ir.h"
#include "read/yaml.h"

#include <lua.h>

enum { TARGET_INTERFACE = 1 };

typedef struct {
  const char *name, *folder;
  const char *templates;
  const char *overrides; // a folder of templates that replace the target's own, or NULL
  Pairs settings;
  const Node *names; // short names for this target alone, or NULL
  Project project;
  bool bundled;
} TargetSpec;

// For a target with no `usage`: how its callers depend on a signature.
typedef struct {
  bool names_arguments;      // they may give a required argument by name
  bool orders_defaults;      // they may give a defaulted argument by position
  bool always_takes_options; // they pass something for the defaulted arguments, if there are any
} Callers;

typedef struct Target Target;

// These return NULL or false after reporting an error.
Target *open_target(Context *context, const TargetSpec *spec, const Api *api);
bool run_target(Target *target, Output *output);

// The two halves of open_target. The first is the same for every target.
Target *blank_target(Context *context, const Api *api);
bool load_target(Target *target, const TargetSpec *spec);

// After run_target has failed under --keep-going with no error: the operators of which one must
// be skipped, and why.
Functions blamed_operators(const Target *target, const char **reason);

// `aspect` is "name" or "signature". The function belongs to the target's API.
const char *spell_function(Target *target, const char *aspect, const Function *function);

// As spell_function, for an invented function, or "" if the target cannot spell it. Reports
// nothing.
const char *try_spelling(Target *target, const char *aspect, const Function *invented);

// Runs `work` with `argument` as a light userdata, and reports its errors as the target's.
bool ask_target(Target *target, lua_CFunction work, void *argument);

// Inside `work`: pushes an entry of the target's table, and returns its type.
int push_entry(lua_State *lua, const char *name);

// Inside `work`: raises an error if the table has a key that is not among the space-separated.
void check_keys(lua_State *lua, Arena *arena, int table, const char *known);

// What the target sees of the API that it was opened with.
const Api *target_view(const Target *target);

bool target_sees(const Target *target, const Function *function);

Callers target_callers(const Target *target);
void close_target(Target *target);
