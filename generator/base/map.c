#include "base/map.h"

#include "base/text.h"

struct MapEntry {
  const char *key;
  void *value;
};

static struct MapEntry *find(const Map *map, const char *key) {
  size_t mask = map->capacity - 1, index = hash_string(key) & mask;
  while (map->entries[index].key && !same(map->entries[index].key, key))
    index = (index + 1) & mask;
  return &map->entries[index];
}

void *map_get(const Map *map, const char *key) {
  return map->count ? find(map, key)->value : NULL;
}

static void grow(Arena *arena, Map *map) {
  Map old = *map;
  map->capacity = old.capacity ? 2 * old.capacity : 16;
  map->entries = arena_alloc(arena, map->capacity * sizeof *map->entries);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].key)
      *find(map, old.entries[i].key) = old.entries[i];
}

void *map_put(Arena *arena, Map *map, const char *key, const void *value) {
  if (2 * map->count >= map->capacity)
    grow(arena, map);
  struct MapEntry *entry = find(map, key);
  void *previous = entry->value;
  map->count += !entry->key;
  *entry = (struct MapEntry){key, (void *)value};
  return previous;
}
