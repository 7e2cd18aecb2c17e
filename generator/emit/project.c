#include "emit/project.h"

#include "emit/lua_ir.h"
#include "license.h"

static void set_text(lua_State *lua, const char *key, const char *text) {
  if (text)
    lua_pushstring(lua, text);
  else
    lua_pushboolean(lua, false);
  lua_setfield(lua, -2, key);
}

static void push_runtimes(lua_State *lua, Arena *arena, const Project *project) {
  lua_newtable(lua);
  EACH (runtime, project->runtimes) {
    lua_newtable(lua);
    set_text(lua, "system", runtime->system);
    set_text(lua, "archive", runtime->archive);
    set_text(lua, "checksum", runtime->checksum);
    set_text(lua, "folder", runtime->folder);
    make_strict(lua, arena, "runtime field");
    lua_rawseti(lua, -2, runtime - project->runtimes.items + 1);
  }
}

void push_project(lua_State *lua, Arena *arena, const Project *project) {
  lua_newtable(lua);
  lua_pushboolean(lua, project->portable);
  lua_setfield(lua, -2, "portable");
  set_text(lua, "version", project->version);
  set_text(lua, "license", project->license);
  set_text(lua, "license_text", project->license_text);
  set_text(lua, "repository", project->repository);
  set_text(lua, "description", project->description);
  set_text(lua, "wheel", project->wheel);
  set_text(lua, "wheel_requirement", project->wheel_requirement);
  set_text(lua, "python_version", project->python_version);
  set_text(lua, "documentation", project->documentation);
  set_text(lua, "runtime_url", project->runtime_url);
  push_runtimes(lua, arena, project);
  lua_setfield(lua, -2, "runtimes");
  if (project->authors.count)
    push_strings(lua, project->authors);
  else
    lua_pushboolean(lua, false);
  lua_setfield(lua, -2, "authors");
  set_text(lua, "atenbind_license", ATENBIND_LICENSE);
  set_text(lua, "atenbind_version", ATENBIND_VERSION);
  make_strict(lua, arena, "project field");
}
