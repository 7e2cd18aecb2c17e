#include "emit/target.h"

#include "emit/host.h"
#include "emit/lua_ir.h"
#include "ir/features.h"

#include <lauxlib.h>

enum { USUAL_BYTES_PER_OPERATOR = 32 * 1024 };

struct Target {
  lua_State *lua;
  Host host;
  const Api *api;
  Api view;
  Callers callers;
  // The question and the answer of spell_function.
  const char *aspect, *spelling;
  const Function *function;
};

void check_keys(lua_State *lua, Arena *arena, int table, const char *known) {
  Strings keys = split(arena, known, " ");
  for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 2)) {
    const char *key = luaL_tolstring(lua, -2, NULL);
    if (!contains(keys, key))
      luaL_error(lua, "the target has the unknown key '%s'%s", key, near_miss(arena, key, keys));
  }
}

static void check_interface(lua_State *lua, Arena *arena, int table) {
  if (!lua_istable(lua, table))
    luaL_error(lua, "target.lua must return a table");
  lua_getfield(lua, table, "interface");
  if (lua_tointeger(lua, -1) != TARGET_INTERFACE)
    luaL_error(lua, "the target says 'interface = %s', and this atenbind has interface %d",
               luaL_tolstring(lua, -1, NULL), TARGET_INTERFACE);
  check_keys(lua, arena, table,
             "interface features settings callers usage name signature generate");
  static const char *const needed[] = {"name", "signature", "generate"};
  for (size_t i = 0; i < COUNT(needed); i++)
    if (lua_getfield(lua, table, needed[i]) != LUA_TFUNCTION)
      luaL_error(lua, "the target lacks the function '%s'", needed[i]);
  lua_settop(lua, table);
}

static bool take_flag(lua_State *lua, int table, const char *key) {
  lua_getfield(lua, table, key);
  return lua_toboolean(lua, -1);
}

static void read_callers(lua_State *lua, Target *target, int table) {
  int callers = table + 1;
  if (lua_getfield(lua, table, "callers") == LUA_TTABLE) {
    check_keys(lua, target->host.context->arena, callers,
               "names_arguments orders_defaults always_takes_options");
    target->callers = (Callers){take_flag(lua, callers, "names_arguments"),
                                take_flag(lua, callers, "orders_defaults"),
                                take_flag(lua, callers, "always_takes_options")};
  }
  lua_settop(lua, table);
}

static bool matches_pattern(lua_State *lua, const char *value, int setting) {
  lua_getglobal(lua, "string");
  lua_getfield(lua, -1, "find");
  lua_pushstring(lua, value);
  lua_getfield(lua, setting, "pattern");
  lua_call(lua, 2, 1);
  return lua_toboolean(lua, -1);
}

// Each setting is declared as `name = { default = "...", pattern = "..." }`.
static void apply_settings(lua_State *lua, Target *target, int table) {
  Context *context = target->host.context;
  const TargetSpec *spec = target->host.spec;
  int values = table + 1, declared = table + 2, errors = context->errors;
  lua_getglobal(lua, "settings");
  if (lua_getfield(lua, table, "settings") != LUA_TTABLE) {
    lua_pop(lua, 1);
    lua_newtable(lua);
  }
  Strings names = split(context->arena, "output templates", " ");
  for (lua_pushnil(lua); lua_next(lua, declared); lua_settop(lua, declared + 1)) {
    const char *name = luaL_tolstring(lua, -2, NULL);
    if (!lua_istable(lua, -2) || lua_getfield(lua, -2, "default") != LUA_TSTRING)
      luaL_error(lua, "the setting '%s' needs a 'default' and a 'pattern'", name);
    lua_setfield(lua, values, name);
    PUSH(context->arena, names, format(context->arena, "%s", name));
  }
  sort_unique(&names);
  EACH (given, spec->settings) {
    const char *name = given->key->text, *value = node_text(context, given->value, "a setting");
    if (lua_getfield(lua, declared, name) != LUA_TTABLE)
      error_at(context, given->key->where, "the target %s has no setting '%s'; it has %s",
               spec->name, name, join(context->arena, names, ", "));
    else if (!value || !matches_pattern(lua, value, declared + 1))
      error_at(context, given->value->where, "'%s' is not a valid %s for the target %s",
               value ? value : "", name, spec->name);
    lua_pushstring(lua, value);
    lua_setfield(lua, values, name);
    lua_settop(lua, declared);
  }
  lua_settop(lua, values);
  make_strict(lua, context->arena, "setting");
  if (context->errors > errors)
    give_up(lua);
}

static void set_pause(lua_State *lua, int percent) {
#if LUA_VERSION_NUM >= 505
  lua_gc(lua, LUA_GCPARAM, LUA_GCPPAUSE, percent);
#else
  lua_gc(lua, LUA_GCINC, percent, 0, 0);
#endif
}

// Most of what a target makes stays alive, so collecting only costs time until it has made far more
// than is usual. Lua starts a cycle at a multiple of what the last one left, which a ballast sets.
static void delay_collection(lua_State *lua, size_t bytes) {
  lua_newuserdatauv(lua, bytes / 8, 0);
  set_pause(lua, 800);
  lua_gc(lua, LUA_GCCOLLECT);
  set_pause(lua, 200);
  lua_pop(lua, 1);
}

// A feature that this atenbind lacks is no error: the target may be meant for a later one too.
static Strings read_features(lua_State *lua, const Target *target, int table) {
  Arena *arena = target->host.context->arena;
  Strings features = {0};
  int type = lua_getfield(lua, table, "features");
  if (type == LUA_TSTRING && same(lua_tostring(lua, -1), "all"))
    features = features_of(arena, target->api);
  else if (type == LUA_TTABLE)
    for (lua_pushnil(lua); lua_next(lua, table + 1); lua_pop(lua, 1)) {
      if (lua_type(lua, -1) != LUA_TSTRING)
        luaL_error(lua, "each of the target's 'features' must be text");
      PUSH(arena, features, format(arena, "%s", lua_tostring(lua, -1)));
    }
  else if (type != LUA_TNIL)
    luaL_error(lua, "the target's 'features' must be a list of names, or \"all\"");
  lua_settop(lua, table);
  return features;
}

// Pushes the target's table, and returns its index.
static int run_with(lua_State *lua, Target *target, Strings features) {
  Arena *arena = target->host.context->arena;
  target->view = with_features(arena, target->api, features);
  narrow_api(lua, arena, &target->view);
  run_lua_file(lua, &target->host, path_join(arena, target->host.spec->folder, "target.lua"));
  check_interface(lua, arena, lua_gettop(lua));
  return lua_gettop(lua);
}

static int load(lua_State *lua) {
  Target *target = lua_touserdata(lua, 1);
  Arena *arena = target->host.context->arena;
  delay_collection(lua, (target->api->operators.count + 1) * USUAL_BYTES_PER_OPERATOR);
  push_api(lua, arena, target->api);
  lua_setglobal(lua, "api");
  lua_newtable(lua);
  lua_setglobal(lua, "settings");
  push_project(lua, arena, &target->host.spec->project);
  lua_setglobal(lua, "project");
  open_host(lua, &target->host);
  // Only running the file tells its features, and its top level may already read `api`.
  int table = run_with(lua, target, (Strings){0});
  Strings features = read_features(lua, target, table);
  if (features.count)
    table = run_with(lua, target, features);
  read_callers(lua, target, table);
  apply_settings(lua, target, table);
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

Target *open_target(Context *context, const TargetSpec *spec, const Api *api) {
  if (spec->overrides && !check_overrides(context, spec))
    return NULL;
  Target *target = NEW(context->arena, Target);
  *target =
      (Target){.host = {.context = context,
                        .spec = spec,
                        .api = api,
                        .rendered.arena = context->arena,
                        .helpers = path_join(context->arena, context->data, "targets/helpers.lua")},
               .api = api};
  target->lua = luaL_newstate();
  if (call_protected(target->lua, &target->host, load, target))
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

Callers target_callers(const Target *target) {
  return target->callers;
}

void close_target(Target *target) {
  if (!target)
    return;
  lua_close(target->lua);
}
