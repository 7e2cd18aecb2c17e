#include "emit/lua_heap.h"

#include <lauxlib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

// AddressSanitizer must see each object freed.
enum { LARGEST_SMALL = IS_SANITIZED ? 0 : HEAP_GRAIN * HEAP_SIZES };

static size_t chain_of(size_t size) {
  return (size - 1) / HEAP_GRAIN;
}

static void *take(LuaHeap *heap, size_t size, bool is_string) {
  size_t chain = chain_of(size);
  if (size > LARGEST_SMALL)
    return malloc(size);
  void **object = heap->unused[chain];
  if (!object)
    return arena_alloc(is_string ? &heap->strings : &heap->others, (chain + 1) * HEAP_GRAIN);
  heap->unused[chain] = *object;
  return object;
}

static void give_back(LuaHeap *heap, void *object, size_t size) {
  size_t chain = chain_of(size);
  if (size > LARGEST_SMALL) {
    free(object);
  } else {
    *(void **)object = heap->unused[chain];
    heap->unused[chain] = object;
  }
}

// With no object, `old_size` is the type of the new one.
static void *resize(void *heap, void *object, size_t old_size, size_t size) {
  void *resized = size ? take(heap, size, !object && old_size == LUA_TSTRING) : NULL;
  if (object && resized)
    memcpy(resized, object, size < old_size ? size : old_size);
  if (object && (resized || !size))
    give_back(heap, object, old_size);
  return resized;
}

lua_State *open_lua(LuaHeap *heap) {
#if LUA_VERSION_NUM >= 505
  return lua_newstate(resize, heap, luaL_makeseed(NULL));
#else
  return lua_newstate(resize, heap);
#endif
}

void close_lua(lua_State *lua, LuaHeap *heap) {
  lua_close(lua);
  arena_free(&heap->strings);
  arena_free(&heap->others);
}
