// A hash table from strings to pointers. It has no iteration, so no output can depend on its order.
#pragma once

#include "base/arena.h"

typedef struct {
  struct MapEntry *entries;
  size_t count, capacity;
} Map;

// Returns NULL for an absent key.
void *map_get(const Map *map, const char *key);

// Stores `value` and returns the value that it replaced, if any. The key is not copied.
void *map_put(Arena *arena, Map *map, const char *key, const void *value);
