// Replays a plan. usage: driver PLAN RESULT_FILE
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_RESULTS = 32 };

static atb_value arguments, *values, results[MOST_RESULTS];
static int64_t result_count;

static void check(atb_error *error) {
  if (error) {
    fprintf(stderr, "%s: %s\n", error->function, error->message);
    exit(1);
  }
}

void *keep(size_t size) {
  static struct Block {
    struct Block *next;
    atb_value room[];
  } * newest;
  struct Block *block = calloc(1, sizeof *block + size);
  block->next = newest;
  return (newest = block)->room;
}

static const atb_value *items_of(atb_value value) {
  return value.data;
}

static bool is_text(atb_value value, const char *text) {
  return value.tag == ATB_STRING && strcmp(value.data, text) == 0;
}

static atb_value part_of(atb_value whole, atb_value key) {
  if (whole.tag != ATB_DICT)
    return items_of(whole)[key.integer];
  for (int64_t i = 0; i < whole.count; i += 2) {
    atb_value its = items_of(whole)[i];
    if (key.tag == ATB_STRING ? is_text(its, key.data)
                              : its.tag == key.tag && its.integer == key.integer)
      return items_of(whole)[i + 1];
  }
  return atb_make_value(ATB_OMITTED, 0, 0);
}

static atb_value mapped(atb_value value, atb_value (*convert)(atb_value)) {
  if (value.tag < ATB_LIST || value.tag > ATB_DICT)
    return value;
  atb_value *items = keep(value.count * sizeof *items);
  for (int64_t i = 0; i < value.count; i++)
    items[i] = convert(items_of(value)[i]);
  return atb_data_value(value.tag, items, value.count);
}

static atb_value same(atb_value value) {
  return value;
}

static atb_value resolved(atb_value value) {
  if (value.tag != ATB_DICT || value.count != 2 || !is_text(items_of(value)[0], "$ref"))
    return mapped(value, resolved);
  atb_value path = items_of(value)[1], found = values[items_of(path)[0].integer];
  for (int64_t i = 1; i < path.count; i++)
    found = part_of(found, items_of(path)[i]);
  return found;
}

static atb_value reported(atb_value value) {
  if (value.tag == ATB_DEVICE) {
    const char *name;
    check(atb_device_name(&name, device_of(value)));
    return atb_string_value(name);
  }
  if (value.tag != ATB_HANDLE && value.tag != ATB_OBJECT)
    return mapped(value, reported);
  atb_error *no_tensor = atb_dtype(NULL, value.handle);
  value = no_tensor ? atb_none_value() : value;
  atb_error_free(no_tensor);
  return value;
}

atb_value argument(const char *name) {
  return part_of(arguments, atb_string_value(name));
}

void add_result(atb_value result) {
  results[result_count++] = result;
}

atb_bytes bytes_of(atb_value tensor) {
  atb_bytes bytes;
  check(atb_host_length(&bytes.size, tensor.handle, ATB_DTYPE_UINT8));
  bytes.data = keep(bytes.size);
  check(atb_copy_to_host(tensor.handle, ATB_DTYPE_UINT8, bytes));
  return bytes;
}

atb_device device_of(atb_value name) {
  atb_device device = {(int32_t)name.integer, (int32_t)name.count};
  if (name.tag == ATB_STRING)
    check(atb_parse_device(&device, name.data));
  return device;
}

static atb_error *run(const char *name) {
  result_count = 0;
  for (const Adapter *adapter = ADAPTERS; adapter->name; adapter++)
    if (strcmp(adapter->name, name) == 0)
      return adapter->call();
  fprintf(stderr, "there is no adapter for %s\n", name);
  exit(1);
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  atb_value plan;
  check(atb_load_checkpoint(&plan, argv[1], NULL));
  values = keep(plan.count * sizeof *values);
  atb_value *reports = keep(plan.count * sizeof *reports);
  int64_t report_count = 0;
  for (int64_t i = 0; i < plan.count; i++) {
    const atb_value *step = items_of(items_of(plan)[i]);
    arguments = mapped(step[1], resolved);
    atb_error *error = run(step[0].data);
    atb_value outcome = atb_data_value(ATB_LIST, results, result_count);
    if (!step[2].integer) {
      check(error);
    } else if (error) {
      results[0] = atb_string_value("$error");
      results[1] = atb_string_value(error->message);
      outcome = atb_data_value(ATB_DICT, results, 2);
    }
    values[i] = mapped(outcome, same);
    if (step[2].integer)
      reports[report_count++] = reported(outcome);
  }
  check(atb_save_checkpoint(argv[2], atb_data_value(ATB_LIST, reports, report_count)));
}
