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
  if (project->authors.count)
    push_strings(lua, project->authors);
  else
    lua_pushboolean(lua, false);
  lua_setfield(lua, -2, "authors");
  set_text(lua, "atenbind_license", ATENBIND_LICENSE);
  set_text(lua, "atenbind_version", ATENBIND_VERSION);
  make_strict(lua, arena, "project field");
}
