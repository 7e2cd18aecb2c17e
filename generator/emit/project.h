// What a project says about the packages that it generates. Targets see it as `project`.
#pragma once

#include "base/text.h"

struct lua_State; // the command line needs this header, and not Lua's

typedef struct {
  bool portable;
  const char *version, *license, *license_text, *repository, *description,
      *wheel; // NULL if not given
  Strings authors;
} Project;

void push_project(struct lua_State *lua, Arena *arena, const Project *project);
