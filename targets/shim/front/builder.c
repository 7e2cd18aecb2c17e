#include <atenbind/builder.h>

#include "../system/loading.h"
#include "call.h"
#include "lending.h"

#include <atenbind/enums.h>

#include <stdlib.h>

enum { ARGUMENT_SLOTS = 64, RESULT_SLOTS = 32, DEEPEST = 256 };

// The rest of one list that is being written or read.
typedef struct {
  atb_value *next, *end;
} Cursor;

struct atb_builder {
  uint64_t function;
  atb_value arguments[ARGUMENT_SLOTS], results[RESULT_SLOTS], current;
  Cursor cursors[DEEPEST];
  int depth;
  bool has_failed, has_lent;
};

atb_builder *atb_builder_new(uint64_t function) {
  atb_builder *builder = calloc(1, sizeof *builder);
  if (builder) {
    builder->function = function;
    builder->cursors[0] = (Cursor){builder->arguments, builder->arguments + ARGUMENT_SLOTS};
  }
  return builder;
}

void atb_builder_free(atb_builder *builder) {
  for (int i = 0; builder && i < ARGUMENT_SLOTS + RESULT_SLOTS; i++)
    atb_value_free(i < RESULT_SLOTS ? &builder->results[i] : &builder->arguments[i - RESULT_SLOTS]);
  free(builder);
}

static bool has_items(int64_t tag) {
  return tag >= ATB_LIST && tag <= ATB_DICT;
}

// The next place in the innermost list that has one.
static atb_value *advance(atb_builder *builder) {
  Cursor *cursor = &builder->cursors[builder->depth];
  for (; cursor->next == cursor->end && builder->depth; builder->depth--)
    cursor--;
  return cursor->next == cursor->end ? NULL : cursor->next++;
}

static void enter(atb_builder *builder, atb_value list) {
  atb_value *items = (atb_value *)list.data;
  if (builder->depth + 1 < DEEPEST)
    builder->cursors[++builder->depth] = (Cursor){items, items + list.count};
  else
    builder->has_failed = true;
}

static void put(atb_builder *builder, atb_value value) {
  bool owns_memory = has_items(value.tag) || value.tag == ATB_STRING;
  atb_value *slot = builder && (value.data || !owns_memory) ? advance(builder) : NULL;
  if (slot && has_items(value.tag))
    enter(builder, value);
  if (slot)
    *slot = value;
  else if (owns_memory)
    free((void *)value.data);
  if (builder && !slot)
    builder->has_failed = true;
}

void atb_builder_put(atb_builder *builder, int64_t tag, int64_t integer, int64_t count) {
  put(builder,
      has_items(tag)
          ? atb_data_value(tag, count < 0 ? NULL : calloc(count + 1, sizeof(atb_value)), count)
          : atb_make_value(tag, integer, count));
}

void atb_builder_put_real(atb_builder *builder, int64_t tag, double real, double imaginary) {
  put(builder, (atb_value){.tag = tag, .real = real, .imaginary = imaginary});
}

void atb_builder_put_data(atb_builder *builder, int64_t tag, const void *data, int64_t size) {
  void *copy = tag == ATB_STRING && size >= 0 ? malloc(size + 1) : NULL;
  if (copy && size)
    memcpy(copy, data, size);
  put(builder, atb_data_value(tag, tag == ATB_STRING ? copy : data, size));
}

static atb_error *run_function(atb_any_function function, void *data) {
  return ((atb_error * (*)(void *)) function)(data);
}

void atb_builder_put_loan(atb_builder *builder, atb_error *(*function)(void *data), void *data,
                          void (*release)(void *data)) {
  if (!builder)
    return;
  builder->has_lent = true;
  put(builder, atb_lend(function ? run_function : NULL, (atb_any_function)function,
                        (atb_loan){data, release}));
}

// Callers that are over the budget share one collection. A finalizer's own calls wait for none.
static void collect_or_wait(void) {
  static sys_mutex turn = SYS_UNLOCKED;
  static _Atomic uint64_t finished;
  static _Thread_local bool is_collecting;
  uint64_t before = finished;
  if (is_collecting)
    return;
  sys_lock(&turn);
  is_collecting = true;
  if (finished == before) {
    atb_collect();
    finished++;
  }
  is_collecting = false;
  sys_unlock(&turn);
}

atb_error *atb_builder_call(atb_builder *builder) {
  static atb_error too_large = {ATB_KIND_OUT_OF_MEMORY, "", "the arguments are too large", 0, NULL};
  if (!builder || builder->has_failed)
    return &too_large;
  atb_frame frame = {builder->function, 0, 0, builder->arguments, builder->results, ATB_USE_THREAD};
  atb_error *error = atb_call_inline(&frame);
  // The tokens of a call that lent something are on their way back, and cannot be passed again.
  if (error && frame.flags & ATB_RETRY && !builder->has_lent) {
    atb_error_free(error);
    collect_or_wait();
    error = atb_call_inline(&frame);
  }
  error = atb_settle_loans(error);
  if (frame.flags & (ATB_COLLECT | ATB_WAIT))
    collect_or_wait();
  if (error)
    memset(builder->results, 0, sizeof builder->results);
  builder->depth = 0;
  builder->cursors[0] = (Cursor){builder->results, builder->results + RESULT_SLOTS};
  return error;
}

int64_t atb_builder_next(atb_builder *builder) {
  const atb_value *value = builder ? advance(builder) : NULL;
  if (value && has_items(value->tag))
    enter(builder, *value);
  return value ? (builder->current = *value).tag : ATB_OMITTED;
}

int64_t atb_builder_integer(const atb_builder *builder) {
  return builder->current.integer;
}

int64_t atb_builder_count(const atb_builder *builder) {
  return builder->current.count;
}

double atb_builder_real(const atb_builder *builder, bool is_imaginary) {
  return is_imaginary ? builder->current.imaginary : builder->current.real;
}
