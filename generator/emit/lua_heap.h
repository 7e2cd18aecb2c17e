// Memory for one Lua state. The IR alone is a hundred thousand small tables, which this hands out
// faster than malloc does, and frees all at once.
#pragma once

#include "base/arena.h"

enum { HEAP_GRAIN = 16, HEAP_SIZES = 64 };

// A zeroed one is empty.
typedef struct {
  Arena small;
  void *unused[HEAP_SIZES]; // for each size in grains, a chain of the blocks that Lua gave back
} LuaHeap;

// A lua_Alloc, whose user data is a LuaHeap.
void *lua_heap_resize(void *heap, void *block, size_t old_size, size_t size);
