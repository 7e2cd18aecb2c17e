// What a project says about the packages that it generates. Targets see it as `project`.
#pragma once

#include "base/text.h"

struct lua_State; // the command line needs this header, and not Lua's

// The archive of the shim and libtorch for one system.
typedef struct {
  const char *system, *archive, *checksum;
  const char *folder; // where it is unpacked, below the user's cache
} Runtime;

// A text that is not given is NULL.
typedef struct {
  bool portable;
  const char *version, *license, *license_text, *repository, *documentation, *description;
  const char *python_version; // as pip and conda spell it
  const char *wheel, *wheel_requirement;
  const char *runtime_url;
  VECTOR(Runtime) runtimes;
  Strings authors;
} Project;

void push_project(struct lua_State *lua, Arena *arena, const Project *project);
