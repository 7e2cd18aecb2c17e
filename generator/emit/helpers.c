#include "emit/helpers.h"

#include "base/text.h"

#include <lauxlib.h>

static const char SPACES[] = " \t\n\v\f\r";

// Pushes an item of the list in the first argument, passed through the function at `convert`.
static void push_converted(lua_State *lua, int convert, lua_Integer index) {
  lua_pushvalue(lua, convert);
  lua_geti(lua, 1, index);
  lua_pushinteger(lua, index);
  lua_call(lua, 2, 1);
}

static int helper_map(lua_State *lua) {
  lua_settop(lua, 2);
  lua_Integer count = luaL_len(lua, 1);
  lua_createtable(lua, (int)count, 0);
  for (lua_Integer index = 1; index <= count; index++) {
    push_converted(lua, 2, index);
    lua_rawseti(lua, 3, index);
  }
  return 1;
}

static int helper_join(lua_State *lua) {
  lua_settop(lua, 3);
  size_t gap;
  const char *separator = luaL_optlstring(lua, 2, "", &gap);
  if (lua_toboolean(lua, 3)) {
    lua_pushcfunction(lua, helper_map);
    lua_pushvalue(lua, 1);
    lua_pushvalue(lua, 3);
    lua_call(lua, 2, 1);
    lua_replace(lua, 1);
  }
  lua_Integer count = luaL_len(lua, 1);
  luaL_Buffer joined;
  luaL_buffinit(lua, &joined);
  for (lua_Integer index = 1; index <= count; index++) {
    luaL_addlstring(&joined, separator, index > 1 ? gap : 0);
    int type = lua_geti(lua, 1, index);
    if (type != LUA_TSTRING && type != LUA_TNUMBER)
      return luaL_error(lua, "item %I of those to join is %s, not text", index,
                        lua_istable(lua, -1) ? "a table" : luaL_tolstring(lua, -1, NULL));
    luaL_addvalue(&joined);
  }
  luaL_pushresult(&joined);
  return 1;
}

static int helper_concat(lua_State *lua) {
  int lists = 0;
  lua_Integer total = 0, last = 0;
  while (!lua_isnoneornil(lua, lists + 1))
    total += luaL_len(lua, ++lists);
  lua_createtable(lua, (int)total, 0);
  for (int list = 1; list <= lists; list++)
    for (lua_Integer index = 1, count = luaL_len(lua, list); index <= count; index++) {
      lua_geti(lua, list, index);
      lua_rawseti(lua, -2, ++last);
    }
  return 1;
}

static char upper(char c) {
  return (char)(is_lower(c) ? c - 'a' + 'A' : c);
}

static int join_words(lua_State *lua, bool capital) {
  size_t length, count = 0;
  const char *name = luaL_checklstring(lua, 1, &length);
  luaL_Buffer buffer;
  char *joined = luaL_buffinitsize(lua, &buffer, length);
  for (size_t i = 0; i < length; i++, count++) {
    bool starts_word = name[i] == '_' && name[i + 1] != '_' && is_word(name[i + 1]);
    i += starts_word;
    joined[count] = name[i];
    if (starts_word || (capital && !count))
      joined[count] = upper(name[i]);
  }
  luaL_pushresultsize(&buffer, count);
  return 1;
}

static int helper_camel(lua_State *lua) {
  return join_words(lua, false);
}

static int helper_pascal(lua_State *lua) {
  return join_words(lua, true);
}

static int helper_wrap(lua_State *lua) {
  size_t length;
  const char *text = luaL_checklstring(lua, 1, &length);
  lua_Number width = luaL_checknumber(lua, 2);
  lua_createtable(lua, 1, 0);
  if ((lua_Number)length <= width) {
    lua_pushvalue(lua, 1);
    lua_rawseti(lua, -2, 1);
    return 1;
  }
  text += strspn(text, SPACES);
  for (lua_Integer index = 1; *text; index++) {
    luaL_Buffer line;
    luaL_buffinit(lua, &line);
    for (size_t used = 0, word; (word = strcspn(text, SPACES)); used = luaL_bufflen(&line)) {
      if (used && (lua_Number)(used + word) >= width)
        break;
      if (used)
        luaL_addchar(&line, ' ');
      luaL_addlstring(&line, text, word);
      text += word + strspn(text + word, SPACES);
    }
    luaL_pushresult(&line);
    lua_rawseti(lua, -2, index);
  }
  return 1;
}

void add_helpers(lua_State *lua) {
  static const luaL_Reg helpers[] = {{"camel", helper_camel},
                                     {"concat", helper_concat},
                                     {"join", helper_join},
                                     {"map", helper_map},
                                     {"pascal", helper_pascal},
                                     {"wrap", helper_wrap},
                                     {NULL, NULL}};
  luaL_setfuncs(lua, helpers, 0);
}
