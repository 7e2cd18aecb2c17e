// The protocol's dynamic values, and their memory.
#include "driver.h"

#include <stdlib.h>

_Thread_local bool is_borrowing;
static _Thread_local const void **blocks;
static _Thread_local size_t block_count;
static atb_handle *held; // what the kit may refer to
static size_t held_count;

static const void *add_block(const void *memory) {
  blocks = realloc(blocks, ++block_count * sizeof *blocks);
  return blocks[block_count - 1] = memory;
}

void *allocate(size_t size) {
  return (void *)add_block(calloc(size + 1, 1));
}

const void *owned(const void *memory) {
  if (memory && !is_borrowing)
    add_block(memory);
  return memory ? memory : ""; // a failed call gives no string
}

static bool has_items(atb_value value) {
  return value.tag >= ATB_LIST && value.tag <= ATB_DICT;
}

atb_value owned_tree(atb_value value) {
  for (int64_t i = 0; has_items(value) && i < value.count; i++)
    owned_tree(((const atb_value *)value.data)[i]);
  if (has_items(value) || value.tag == ATB_STRING)
    owned(value.data);
  return value;
}

void free_memory(void) {
  while (block_count)
    atb_memory_free(blocks[--block_count]);
}

atb_value argument(const Request *request, const char *name) {
  const atb_value *items = request->arguments.data;
  for (int64_t i = 0; i < request->arguments.count; i += 2)
    if (strcmp(items[i].data, name) == 0)
      return items[i + 1];
  return atb_make_value(ATB_OMITTED, 0, 0);
}

atb_value resolved(atb_value value) {
  atb_value *items = (atb_value *)value.data;
  if (value.tag == ATB_TUPLE && value.count == 2 && items[0].tag == ATB_STRING &&
      strcmp(items[0].data, "$ref") == 0)
    return atb_handle_value(held[items[1].integer]);
  for (int64_t i = 0; has_items(value) && i < value.count; i++)
    items[i] = resolved(items[i]);
  return value;
}

atb_value reported(atb_value value, bool holds) {
  if (has_items(value)) {
    atb_value *items = allocate(value.count * sizeof *items);
    for (int64_t i = 0; i < value.count; i++)
      items[i] = reported(((const atb_value *)value.data)[i], holds);
    return atb_data_value(value.tag, items, value.count);
  }
  if (value.tag != ATB_HANDLE && value.tag != ATB_OBJECT)
    return value;
  if (holds) {
    held = realloc(held, ++held_count * sizeof *held);
    held[held_count - 1] = value.handle;
  }
  atb_error *no_tensor = atb_dtype(NULL, value.handle);
  atb_error_free(no_tensor);
  return no_tensor ? atb_string_value("$object") : value;
}

atb_bytes bytes_of(atb_value tensor) {
  atb_bytes bytes;
  check(atb_host_length(&bytes.size, tensor.handle, ATB_DTYPE_UINT8));
  bytes.data = allocate(bytes.size);
  check(atb_copy_to_host(tensor.handle, ATB_DTYPE_UINT8, bytes));
  return bytes;
}

atb_handle object_of(atb_value value, const char *type) {
  atb_handle object = value.handle;
  if (value.tag == ATB_INT)
    check(atb_new_generator(&object, value.integer, NULL));
  else if (value.tag == ATB_DEVICE)
    check(atb_current_stream(&object, (atb_device){(int32_t)value.integer, (int32_t)value.count}));
  else if (strcmp(type, "Storage") == 0) // which leaves a storage as it is
    atb_error_free(atb_storage_of(&object, value.handle));
  return object ? object : value.handle;
}
