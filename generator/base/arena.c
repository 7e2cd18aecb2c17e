#include "base/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// AddressSanitizer sees an overflow only if each allocation is a block of its own.
#if defined(__SANITIZE_ADDRESS__) || defined(ATENBIND_FUZZING)
enum { BLOCK_SIZE = 0 };
#else
enum { BLOCK_SIZE = 256 * 1024 };
#endif

struct ArenaBlock {
  struct ArenaBlock *previous;
  alignas(max_align_t) char data[];
};

static char *add_block(Arena *arena, size_t size) {
  struct ArenaBlock *block = calloc(1, sizeof *block + size);
  if (!block) {
    fputs("atenbind: error: out of memory\n", stderr);
    exit(2);
  }
  block->previous = arena->blocks;
  arena->blocks = block;
  return block->data;
}

void *arena_alloc(Arena *arena, size_t size) {
  if (size + 1 > BLOCK_SIZE / 4)
    return add_block(arena, size);
  size = (size / alignof(max_align_t) + 1) * alignof(max_align_t);
  if (size > arena->left) {
    arena->next = add_block(arena, BLOCK_SIZE);
    arena->left = BLOCK_SIZE;
  }
  void *memory = arena->next;
  arena->next += size;
  arena->left -= size;
  return memory;
}

void arena_free(Arena *arena) {
  while (arena->blocks) {
    struct ArenaBlock *previous = arena->blocks->previous;
    free(arena->blocks);
    arena->blocks = previous;
  }
  *arena = (Arena){0};
}

void arena_adopt(Arena *arena, Arena *other) {
  struct ArenaBlock **end = &other->blocks;
  while (*end)
    end = &(*end)->previous;
  *end = arena->blocks;
  arena->blocks = other->blocks;
  *other = (Arena){0};
}

void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size) {
  if (count < *capacity)
    return items;
  *capacity = count ? 2 * count : 4;
  void *larger = arena_alloc(arena, *capacity * item_size);
  if (count)
    memcpy(larger, items, count * item_size);
  return larger;
}
