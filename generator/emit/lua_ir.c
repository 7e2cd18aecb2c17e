#include "emit/lua_ir.h"

#include "ir/export.h"

#include <lauxlib.h>

enum { DEEPEST_RECORD = 16 + 2 * DEEPEST_TYPE };

typedef struct {
  const char *key, *record;
  int length;
} OpenTable;

typedef struct {
  Sink sink;
  lua_State *lua;
  Arena *arena;
  int depth;
  OpenTable open[DEEPEST_RECORD];
} LuaSink;

static int unknown_key(lua_State *lua) {
  Arena *arena = lua_touserdata(lua, lua_upvalueindex(1));
  Strings keys = {0};
  for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1))
    if (lua_type(lua, -2) == LUA_TSTRING)
      PUSH(arena, keys, lua_tostring(lua, -2));
  sort_unique(&keys);
  const char *key = luaL_tolstring(lua, 2, NULL);
  return luaL_error(lua, "unknown %s '%s'%s", lua_tostring(lua, lua_upvalueindex(2)), key,
                    near_miss(arena, key, keys));
}

static void push_strict_metatable(lua_State *lua, Arena *arena, const char *noun) {
  lua_createtable(lua, 0, 1);
  lua_pushlightuserdata(lua, arena);
  lua_pushstring(lua, noun);
  lua_pushcclosure(lua, unknown_key, 2);
  lua_setfield(lua, -2, "__index");
}

void make_strict(lua_State *lua, Arena *arena, const char *noun) {
  push_strict_metatable(lua, arena, noun);
  lua_setmetatable(lua, -2);
}

// Moves the value on top of the stack into the record under it. An array's items wait there.
static void store(LuaSink *self, const char *key) {
  if (key) {
    lua_setfield(self->lua, -2, key);
  } else if (self->depth) {
    self->open[self->depth - 1].length++;
    luaL_checkstack(self->lua, 2 * DEEPEST_RECORD, NULL);
  }
}

// A record's table is made when it is first named, so records may refer to each other.
static void push_table(lua_State *lua, const void *identity, int fields) {
  if (identity && lua_rawgetp(lua, LUA_REGISTRYINDEX, identity) != LUA_TNIL)
    return;
  lua_pop(lua, identity != NULL);
  lua_createtable(lua, 0, fields);
  if (identity) {
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, identity);
  }
}

static void open_record(Sink *sink, const char *key, const char *record, const void *identity) {
  LuaSink *self = (LuaSink *)sink;
  push_table(self->lua, identity, same(record, "function") ? 64 : 8);
  self->open[self->depth++] = (OpenTable){key, record, 0};
}

static void open_array(Sink *sink, const char *key) {
  LuaSink *self = (LuaSink *)sink;
  self->open[self->depth++] = (OpenTable){key, NULL, 0};
}

// The table gets no spare room, or Lua would write to it whenever it is read. Each process that
// renders a target would then copy the pages that it shares with the others.
static void close_array(Sink *sink) {
  LuaSink *self = (LuaSink *)sink;
  OpenTable array = self->open[--self->depth];
  lua_createtable(self->lua, array.length, 0);
  lua_insert(self->lua, -array.length - 1);
  for (int index = array.length; index; index--)
    lua_rawseti(self->lua, -index - 1, index);
  store(self, array.key);
}

static void close_record(Sink *sink) {
  LuaSink *self = (LuaSink *)sink;
  lua_State *lua = self->lua;
  const char *record = self->open[self->depth - 1].record;
  if (lua_getfield(lua, LUA_REGISTRYINDEX, record) == LUA_TNIL) {
    lua_pop(lua, 1);
    push_strict_metatable(lua, self->arena, format(self->arena, "%s field", record));
    lua_pushvalue(lua, -1);
    lua_setfield(lua, LUA_REGISTRYINDEX, record);
  }
  lua_setmetatable(lua, -2);
  store(self, self->open[--self->depth].key);
}

static void flag(Sink *sink, const char *key, bool value) {
  lua_pushboolean(((LuaSink *)sink)->lua, value);
  store((LuaSink *)sink, key);
}

static void text(Sink *sink, const char *key, const char *value) {
  if (value) // lua_pushstring would crowd the keys out of Lua's small cache of C strings
    lua_pushlstring(((LuaSink *)sink)->lua, value, strlen(value));
  else
    lua_pushboolean(((LuaSink *)sink)->lua, false);
  store((LuaSink *)sink, key);
}

static void integer(Sink *sink, const char *key, int value) {
  lua_pushinteger(((LuaSink *)sink)->lua, value);
  store((LuaSink *)sink, key);
}

static void refer(Sink *sink, const char *key, const void *identity, const char *name) {
  (void)name;
  push_table(((LuaSink *)sink)->lua, identity, 0);
  store((LuaSink *)sink, key);
}

static LuaSink open_sink(lua_State *lua, Arena *arena) {
  luaL_checkstack(lua, 2 * DEEPEST_RECORD, NULL);
  return (LuaSink){{open_record, open_array, close_record, close_array, text, flag, integer, refer},
                   .lua = lua,
                   .arena = arena};
}

void push_api(lua_State *lua, Arena *arena, const Api *api) {
  LuaSink sink = open_sink(lua, arena);
  export_api(arena, api, &sink.sink);
}

void push_function(lua_State *lua, Arena *arena, const Function *function) {
  LuaSink sink = open_sink(lua, arena);
  export_function(arena, &sink.sink, function);
}

void rename_functions(lua_State *lua, Arena *arena, const Api *api, const Api *renamed) {
  Map by_name = {0};
  EACH (function, renamed->operators)
    map_put(arena, &by_name, (*function)->schema->name, *function);
  LuaSink sink = open_sink(lua, arena);
  EACH (function, api->operators) {
    const Function *other = map_get(&by_name, (*function)->schema->name);
    push_record(lua, *function);
    export_names(arena, &sink.sink, other ? other : *function);
    lua_pop(lua, 1);
  }
}

static void append(lua_State *lua) {
  lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
}

void push_strings(lua_State *lua, Strings strings) {
  lua_newtable(lua);
  EACH (string, strings) {
    lua_pushstring(lua, *string);
    append(lua);
  }
}

void narrow_api(lua_State *lua, Arena *arena, const Api *view) {
  LuaSink sink = open_sink(lua, arena);
  export_view(arena, view, &sink.sink);
  lua_setglobal(lua, "api");
}

void push_record(lua_State *lua, const void *record) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, record);
}

const char *function_name_at(lua_State *lua, int index) {
  if (!luaL_getmetafield(lua, index = lua_absindex(lua, index), "__index"))
    return NULL;
  lua_pop(lua, 1);
  lua_getmetatable(lua, index);
  lua_getfield(lua, LUA_REGISTRYINDEX, "function");
  bool is_function = lua_rawequal(lua, -1, -2);
  lua_pop(lua, 2);
  if (!is_function)
    return NULL;
  lua_getfield(lua, index, "name");
  const char *name = lua_tostring(lua, -1); // the record keeps it alive
  lua_pop(lua, 1);
  return name;
}
