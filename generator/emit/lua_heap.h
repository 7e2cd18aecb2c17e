// A Lua state whose small objects lie in an arena. A target makes millions of them, and there they
// cost no header, no search and far fewer page faults than with malloc.
#ifndef ATENBIND_EMIT_LUA_HEAP_H
#define ATENBIND_EMIT_LUA_HEAP_H

#include "base/arena.h"

#include <lua.h>

enum { HEAP_GRAIN = 16, HEAP_SIZES = 128 };

// It starts as zeros.
typedef struct {
  Arena strings, others;    // Lua relinks its strings, and leaves the IR's tables as they are
  void *unused[HEAP_SIZES]; // a chain of freed objects for each size in grains
} LuaHeap;

lua_State *open_lua(LuaHeap *heap);
void close_lua(lua_State *lua, LuaHeap *heap);

#endif
