#include "emit/target.h"

#include "emit/host.h"
#include "emit/lua_ir.h"
#include "emit/target_table.h"
#include "ir/build.h"
#include "ir/features.h"

#include <lauxlib.h>

struct Target {
  lua_State *lua;
  Host host;
  const Api *api;
  const Api *renamed; // if the target has names of its own
  Api view;
  unsigned features;
  Callers callers;
  // The question and the answer of spell_function.
  const char *aspect, *spelling;
  const Function *function;
};

// Pushes the target's table, and returns its index.
static int run_with(lua_State *lua, Target *target, unsigned features) {
  Arena *arena = target->host.context->arena;
  target->features = features;
  target->view = with_features(arena, target->api, features);
  narrow_api(lua, arena, &target->view);
  run_lua_file(lua, &target->host, path_join(arena, target->host.spec->folder, "target.lua"));
  check_interface(lua, arena, lua_gettop(lua));
  return lua_gettop(lua);
}

static int add_api(lua_State *lua) {
  Target *target = lua_touserdata(lua, 1);
  push_api(lua, target->host.context->arena, target->api);
  lua_setglobal(lua, "api");
  return 0;
}

static int load(lua_State *lua) {
  Target *target = lua_touserdata(lua, 1);
  Arena *arena = target->host.context->arena;
  if (target->renamed)
    rename_functions(lua, arena, target->api, target->renamed);
  lua_newtable(lua);
  lua_setglobal(lua, "settings");
  push_project(lua, arena, &target->host.spec->project);
  lua_setglobal(lua, "project");
  open_host(lua, &target->host);
  // Only running the file tells its features, and its top level may build tables from `api`.
  int table = run_with(lua, target, 0);
  unsigned features = read_features(lua, arena, table);
  if (features)
    table = run_with(lua, target, features);
  target->callers = read_callers(lua, arena, table);
  apply_settings(lua, &target->host, table);
  lua_pushvalue(lua, table);
  lua_setfield(lua, LUA_REGISTRYINDEX, "target");
  return 0;
}

static bool check_overrides(Context *context, const TargetSpec *spec) {
  int errors = context->errors;
  if (!is_folder(spec->overrides))
    error_at(context, IN_FILE(spec->overrides), "there is no such folder of templates");
  Strings names = list_folder(context->arena, spec->overrides);
  Strings known = list_folder(context->arena, spec->templates);
  EACH (name, names)
    if (ends_with(*name, ".tmpl") && !contains(known, *name))
      error_at(context, IN_FILE(path_join(context->arena, spec->overrides, *name)),
               "the target %s has no such template to replace; it has %s", spec->name,
               join(context->arena, known, ", "));
  return context->errors == errors;
}

Target *blank_target(Context *context, const Api *api) {
  Target *target = NEW(context->arena, Target);
  *target =
      (Target){.host = {.context = context,
                        .api = api,
                        .rendered.arena = context->arena,
                        .helpers = path_join(context->arena, context->data, "targets/helpers.lua")},
               .api = api};
  target->lua = luaL_newstate();
  lua_pushcfunction(target->lua, add_api);
  lua_pushlightuserdata(target->lua, target);
  if (lua_pcall(target->lua, 1, 0, 0) == LUA_OK)
    return target;
  error_at(context, NOWHERE, "cannot give the IR to Lua: %s", lua_tostring(target->lua, -1));
  close_target(target);
  return NULL;
}

bool load_target(Target *target, const TargetSpec *spec) {
  Context *context = target->host.context;
  int errors = context->errors;
  target->host.spec = spec;
  target->host.syntaxes = read_syntaxes(context, spec->folder);
  if (spec->names)
    target->renamed = rebuild_with_names(context, target->api, spec->names);
  return context->errors == errors && (!spec->overrides || check_overrides(context, spec)) &&
         call_protected(target->lua, &target->host, load, target);
}

Target *open_target(Context *context, const TargetSpec *spec, const Api *api) {
  Target *target = blank_target(context, api);
  if (target && load_target(target, spec))
    return target;
  close_target(target);
  return NULL;
}

int push_entry(lua_State *lua, const char *name) {
  lua_getfield(lua, LUA_REGISTRYINDEX, "target");
  return lua_getfield(lua, -1, name);
}

bool ask_target(Target *target, lua_CFunction work, void *argument) {
  return call_protected(target->lua, &target->host, work, argument);
}

static int generate(lua_State *lua) {
  push_entry(lua, "generate");
  lua_call(lua, 0, 0);
  return 0;
}

static void tell_of_hidden_operators(const Target *target) {
  Context *context = target->host.context;
  Strings hidden = {0};
  Function **seen = target->view.operators.items;
  size_t next = 0;
  EACH (function, target->api->operators)
    if (next < target->view.operators.count && seen[next] == *function)
      next++;
    else
      PUSH(context->arena, hidden, (*function)->schema->name);
  if (hidden.count)
    warning_at(context, NOWHERE,
               "the target %s leaves out the operators that need features which it does not list "
               "(their 'needs' in atenbind ir): %s",
               target->host.spec->name, join(context->arena, hidden, ", "));
}

bool run_target(Target *target, Output *output) {
  tell_of_hidden_operators(target);
  target->host.output = output;
  bool ok = call_protected(target->lua, &target->host, generate, target);
  target->host.output = NULL;
  return ok;
}

Functions blamed_operators(const Target *target, const char **reason) {
  *reason = target->host.reason;
  return target->host.blamed;
}

static int spell(lua_State *lua) {
  Target *target = lua_touserdata(lua, 1);
  push_entry(lua, target->aspect);
  push_record(lua, target->function);
  lua_call(lua, 1, 1);
  if (lua_type(lua, -1) != LUA_TSTRING)
    return luaL_error(lua, "the target's '%s' must return text", target->aspect);
  target->spelling = format(target->host.context->arena, "%s", lua_tostring(lua, -1));
  return 0;
}

const char *spell_function(Target *target, const char *aspect, const Function *function) {
  target->aspect = aspect;
  target->function = function;
  return call_protected(target->lua, &target->host, spell, target) ? target->spelling : NULL;
}

static int spell_invented(lua_State *lua) {
  Target *target = lua_touserdata(lua, 1);
  Arena *arena = target->host.context->arena;
  push_entry(lua, target->aspect);
  push_function(lua, arena, target->function);
  if (lua_pcall(lua, 1, 1, 0) == LUA_OK && lua_type(lua, -1) == LUA_TSTRING)
    target->spelling = format(arena, "%s", lua_tostring(lua, -1));
  return 0;
}

const char *try_spelling(Target *target, const char *aspect, const Function *invented) {
  target->aspect = aspect;
  target->function = invented;
  target->spelling = "";
  ask_target(target, spell_invented, target);
  return target->spelling;
}

const Api *target_view(const Target *target) {
  return &target->view;
}

bool target_sees(const Target *target, const Function *function) {
  return !(function->needs & ~target->features);
}

Callers target_callers(const Target *target) {
  return target->callers;
}

void close_target(Target *target) {
  if (target)
    lua_close(target->lua);
}
