// Memory for one run: a pool that is freed at once, and growable arrays that live in it.
#pragma once

#include <stddef.h>

#if defined(__SANITIZE_ADDRESS__) || defined(ATENBIND_FUZZING)
#define IS_SANITIZED 1
#else
#define IS_SANITIZED 0
#endif

typedef struct {
  struct ArenaBlock *blocks;
  char *next;
  size_t left; // at `next`
  size_t size; // of all the blocks
} Arena;

// Returns zeroed memory. Never fails: exhaustion ends the process with status 2.
void *arena_alloc(Arena *arena, size_t size);
void arena_free(Arena *arena);

// Returns `items`, or a larger copy if it has no room for one more.
void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size);

#define NEW(arena, type) ((type *)arena_alloc((arena), sizeof(type)))
#define COUNT(array) (sizeof(array) / sizeof *(array))

#define VECTOR(type)                                                                               \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }

// `value` must not read the vector that it is pushed to.
#define PUSH(arena, vector, value)                                                                 \
  ((vector).items = arena_grow((arena), (vector).items, (vector).count, &(vector).capacity,        \
                               sizeof *(vector).items),                                            \
   (vector).items[(vector).count++] = (value))

// Declares `item` as a pointer to each element in turn.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name
#define EACH(item, vector)                                                                         \
  for (__typeof__(&*(vector).items) item = (vector).items;                                         \
       item && item < (vector).items + (vector).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

#define SORT(vector, compare)                                                                      \
  ((vector).count ? qsort((vector).items, (vector).count, sizeof *(vector).items, compare)         \
                  : (void)0)
