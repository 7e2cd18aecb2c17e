#include "emit/target_table.h"

#include "emit/lua_ir.h"
#include "ir/features.h"

#include <lauxlib.h>

void check_keys(lua_State *lua, Arena *arena, int table, const char *known) {
  Strings keys = split(arena, known, " ");
  for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 2)) {
    const char *key = luaL_tolstring(lua, -2, NULL);
    if (!contains(keys, key))
      luaL_error(lua, "the target has the unknown key '%s'%s", key, near_miss(arena, key, keys));
  }
}

void check_interface(lua_State *lua, Arena *arena, int table) {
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

Callers read_callers(lua_State *lua, Arena *arena, int table) {
  Callers flags = {0};
  int callers = table + 1;
  if (lua_getfield(lua, table, "callers") == LUA_TTABLE) {
    check_keys(lua, arena, callers, "names_arguments orders_defaults always_takes_options");
    flags = (Callers){take_flag(lua, callers, "names_arguments"),
                      take_flag(lua, callers, "orders_defaults"),
                      take_flag(lua, callers, "always_takes_options")};
  }
  lua_settop(lua, table);
  return flags;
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
void apply_settings(lua_State *lua, const Host *host, int table) {
  Context *context = host->context;
  const TargetSpec *spec = host->spec;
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

// The reference has listed these subjects as features, so targets name them. They choose nothing.
static const char SUBJECTS[] =
    "availability custom_gradients dist memory nn profiler "
    "script_objects sharing streams switches testing torchscript weights";

unsigned read_features(lua_State *lua, Arena *arena, int table) {
  Strings known = feature_names(arena, ALL_FEATURES);
  unsigned features = 0;
  int type = lua_getfield(lua, table, "features");
  if (type == LUA_TSTRING && same(lua_tostring(lua, -1), "all"))
    features = ALL_FEATURES;
  else if (type == LUA_TTABLE)
    for (lua_pushnil(lua); lua_next(lua, table + 1); lua_pop(lua, 1)) {
      if (lua_type(lua, -1) != LUA_TSTRING)
        luaL_error(lua, "each of the target's 'features' must be text");
      const char *name = lua_tostring(lua, -1);
      if (!contains(known, name) && !contains(split(arena, SUBJECTS, " "), name))
        luaL_error(lua, "there is no feature '%s'%s", name, near_miss(arena, name, known));
      for (size_t i = 0; i < known.count; i++)
        features |= (unsigned)same(name, known.items[i]) << i;
    }
  else if (type != LUA_TNIL)
    luaL_error(lua, "the target's 'features' must be a list of names, or \"all\"");
  lua_settop(lua, table);
  return features;
}
