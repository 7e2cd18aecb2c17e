#include "typed.h"

#include "call.h"

enum { MOST_RESULTS = 32 };

// Every atb_*_list has this layout.
typedef struct {
  const void *items;
  int64_t count;
} List;

static void release_handles(const atb_value *value) {
  if (value->tag == ATB_HANDLE || value->tag == ATB_OBJECT)
    atb_free(value->handle);
  else if (value->tag >= ATB_LIST && value->tag <= ATB_DICT)
    for (int64_t i = 0; i < value->count; i++)
      release_handles((const atb_value *)value->data + i);
}

// Keeps the first word of each item, in the memory that the list came in.
static List pack(const atb_value *list, char type) {
  const atb_value *items = list->data;
  int64_t count = list->tag == ATB_NONE ? 0 : list->count;
  for (int64_t i = 0; type != 'V' && i < count; i++) {
    int64_t word = items[i].integer;
    if (type == 'B')
      ((bool *)items)[i] = word;
    else
      memcpy((char *)items + i * sizeof word, &word, sizeof word);
  }
  return (List){items, count};
}

static void store(char type, const atb_value *value, void *place) {
  if (type == 'h' || type == 'i') {
    *(int64_t *)place = value->integer;
  } else if (type == 'v') {
    *(atb_value *)place = *value;
  } else if (type == 'b') {
    *(bool *)place = value->integer;
  } else if (type == 'e') {
    *(int32_t *)place = (int32_t)value->integer;
  } else if (type == 'f') {
    *(double *)place = value->real;
  } else if (type == 'd') {
    *(atb_device *)place = (atb_device){(int32_t)value->integer, (int32_t)value->count};
  } else if (type == 's') {
    *(const char **)place = value->data;
  } else {
    List list = pack(value, type);
    memcpy(place, &list, sizeof list);
  }
}

// An atb_optional_* is a 32-bit state, and then its value at that type's own alignment.
static void store_optional(char type, const atb_value *value, void *place) {
  struct Wide {
    int32_t state;
    int64_t value;
  };
  *(int32_t *)place = value->tag == ATB_NONE ? ATB_NONE : ATB_GIVEN;
  store(type, value,
        (char *)place + (strchr("bed", type) ? sizeof(int32_t) : offsetof(struct Wide, value)));
}

void atb_free_strings(const char *const *items, int64_t count) {
  for (int64_t i = 0; i < count; i++)
    atb_memory_free(items[i]);
  atb_memory_free(items);
}

atb_error *atb_invoke(uint64_t id, const atb_value *arguments, const char *outputs,
                      void *const *places) {
  atb_value results[MOST_RESULTS];
  atb_frame frame = {id, .arguments = arguments, .results = results, .flags = ATB_USE_THREAD};
  atb_error *error = atb_call(&frame);
  for (size_t i = 0; *outputs; i++, outputs++) {
    bool is_optional = *outputs == '?';
    outputs += is_optional;
    if (error)
      results[i] = atb_make_value(ATB_NONE, 0, 0); // so that cleaning up after it is safe
    if (places[i]) {
      (is_optional ? store_optional : store)(*outputs, &results[i], places[i]);
    } else {
      release_handles(&results[i]);
      atb_value_free(&results[i]);
    }
  }
  return error || frame.flags & ATB_RETURNED ? atb_settle_loans(error) : NULL;
}

atb_error *atb_invoke_for_handle(uint64_t id, const atb_value *arguments, atb_handle *place) {
  atb_value result = {0};
  atb_frame frame = {id, .arguments = arguments, .results = &result, .flags = ATB_USE_THREAD};
  atb_error *error = atb_call_inline(&frame);
  atb_handle handle = error ? 0 : result.handle;
  if (place)
    *place = handle;
  else
    atb_free(handle);
  return error || frame.flags & ATB_RETURNED ? atb_settle_loans(error) : NULL;
}
