// Memory for one Lua state. Nearly all of it is small tables and strings, which this hands out
// faster than malloc does.
#ifndef ATENBIND_EMIT_LUA_HEAP_H
#define ATENBIND_EMIT_LUA_HEAP_H

#include "base/arena.h"

enum { HEAP_GRAIN = 16, HEAP_SIZES = 64 };

// A zeroed one is empty.
typedef struct {
  Arena small;
  void *unused[HEAP_SIZES]; // for each size in grains, a chain of the blocks that Lua gave back
} LuaHeap;

// A lua_Alloc, whose user data is a LuaHeap.
void *lua_heap_resize(void *heap, void *block, size_t old_size, size_t size);

#endif
