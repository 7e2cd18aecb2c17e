#include "emit/lua_heap.h"

#include <stdlib.h>
#include <string.h>

static size_t grains(size_t size) {
  return size / HEAP_GRAIN;
}

static void *take(LuaHeap *heap, size_t size) {
  if (grains(size) >= HEAP_SIZES)
    return malloc(size);
  void **block = heap->unused[grains(size)];
  if (!block)
    return arena_alloc(&heap->small, size | (HEAP_GRAIN - 1)); // fits any size of its chain
  heap->unused[grains(size)] = *block;
  return block;
}

static void give_back(LuaHeap *heap, void *block, size_t size) {
  if (grains(size) >= HEAP_SIZES) {
    free(block);
  } else {
    *(void **)block = heap->unused[grains(size)];
    heap->unused[grains(size)] = block;
  }
}

void *lua_heap_resize(void *heap, void *block, size_t old_size, size_t size) {
  void *resized = size ? take(heap, size) : NULL;
  if (block && resized)
    memcpy(resized, block, size < old_size ? size : old_size);
  if (block && (resized || !size))
    give_back(heap, block, old_size);
  return resized;
}
