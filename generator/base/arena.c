#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

// AddressSanitizer sees an overflow only if each allocation is a block of its own.
enum { SMALLEST_BLOCK = 256 << 10, LARGEST_BLOCK = IS_SANITIZED ? 0 : 32 << 20 };

struct ArenaBlock {
  struct ArenaBlock *previous;
  alignas(max_align_t) char data[];
};

// A run touches each page once, so with small pages it spends a fifth of its time in faults.
static void ask_for_huge_pages(char *memory, size_t size) {
#ifdef MADV_HUGEPAGE
  const size_t page = 2 << 20, skipped = -(uintptr_t)memory % page;
  if (size >= skipped + page)
    madvise(memory + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
#else
  (void)memory, (void)size;
#endif
}

static char *add_block(Arena *arena, size_t size) {
  struct ArenaBlock *block = calloc(1, sizeof *block + size);
  if (!block) {
    fputs("atenbind: error: out of memory\n", stderr);
    exit(2);
  }
  block->previous = arena->blocks;
  arena->blocks = block;
  arena->size += size;
  ask_for_huge_pages(block->data, size);
  return block->data;
}

void *arena_alloc(Arena *arena, size_t size) {
  size_t padded = ((size ? size - 1 : 0) / alignof(max_align_t) + 1) * alignof(max_align_t);
  if (padded > arena->left) {
    size_t wanted = SMALLEST_BLOCK + 4 * arena->size;
    size_t block_size = wanted > LARGEST_BLOCK ? LARGEST_BLOCK : wanted;
    if (padded > block_size / 4)
      return add_block(arena, size);
    arena->next = add_block(arena, block_size);
    arena->left = block_size;
  }
  void *memory = arena->next;
  arena->next += padded;
  arena->left -= padded;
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

void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size) {
  if (count < *capacity)
    return items;
  *capacity = count ? 2 * count : 4;
  void *larger = arena_alloc(arena, *capacity * item_size);
  if (count)
    memcpy(larger, items, count * item_size);
  return larger;
}
