// What a target's Lua can see and do. It has no `io` or `os`: it hands files to C, which writes
// them.
#pragma once

#include "emit/syntax.h"
#include "emit/target.h"

#include <lua.h>

typedef struct {
  Context *context;
  const TargetSpec *spec;
  Output *output; // NULL except during `generate`
  Text rendered;  // the templates being rendered, innermost last
  Map sources;    // by path: each Lua file and template that was loaded
  const char *helpers;
  Syntaxes syntaxes;
  // With --keep-going, `claim` and `lookup` blame operators in place of an error.
  const Api *api;
  Functions blamed;
  const char *reason;
} Host;

// These raise Lua errors, so they run only under call_protected.
void open_host(lua_State *lua, Host *host);
void run_lua_file(lua_State *lua, Host *host, const char *path); // pushes its result

// Runs `work` with `argument` as a light userdata. Reports an error with the target's own file
// and line, and the operator that it was working on.
bool call_protected(lua_State *lua, Host *host, lua_CFunction work, void *argument);

// Ends call_protected after an error that has been reported already.
int give_up(lua_State *lua);
