// The loop of the conformance driver.
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_RESULTS = 32, MOST_BLOCKS = 128 };

static atb_value arguments, results[MOST_RESULTS];
static void *blocks[MOST_BLOCKS];
static int result_count, block_count;

static void check(atb_error *error) {
  if (error) {
    fprintf(stderr, "%s: %s\n", error->function, error->message);
    exit(1);
  }
}

static atb_value ask(const char *name, const atb_value *values, int count) {
  atb_any_list answer;
  check(atb_call_operator(&answer, name, (atb_any_list){values, count}, NULL));
  return atb_data_value(ATB_LIST, answer.items, answer.count);
}

static void tell(const char *name, const atb_value *values, int count) {
  check(atb_call_operator(NULL, name, (atb_any_list){values, count}, NULL));
}

atb_value argument(const char *name) {
  const atb_value *items = arguments.data;
  for (int64_t i = 0; i < arguments.count; i += 2)
    if (strcmp(items[i].data, name) == 0)
      return items[i + 1];
  return atb_make_value(ATB_OMITTED, 0, 0);
}

void *scratch(size_t size) {
  return blocks[block_count++] = malloc(size + 1);
}

atb_generator make_generator(atb_value seed) {
  atb_generator generator = 0;
  if (seed.tag == ATB_INT)
    check(atb_new_generator(&generator, seed.integer, NULL));
  return generator;
}

atb_storage make_storage(atb_value tensor) {
  atb_storage storage;
  check(atb_storage_of(&storage, tensor.handle));
  return storage;
}

atb_stream make_stream(atb_value device) {
  atb_stream stream;
  check(atb_current_stream(&stream, (atb_device){(int32_t)device.integer, (int32_t)device.count}));
  return stream;
}

void add_result(atb_value result, const void *memory) {
  results[result_count++] = result;
  blocks[block_count++] = (void *)memory;
}

static int compare(const void *name, const void *adapter) {
  return strcmp(name, ((const Adapter *)adapter)->name);
}

static void step(const char *name) {
  static atb_error missing = {.kind = ATB_KIND_LOAD, .function = "", .message = "no adapter"};
  const Adapter *adapter = bsearch(name, ADAPTERS, ADAPTER_COUNT, sizeof *ADAPTERS, compare);
  result_count = 0;
  atb_error *error = adapter ? adapter->call() : &missing;
  if (error)
    tell("conformance::report_error",
         (atb_value[]){atb_int_value(error->kind), atb_string_value(error->message)}, 2);
  else
    tell("conformance::report", (atb_value[]){atb_data_value(ATB_LIST, results, result_count)}, 1);
  atb_error_free(error);
  while (block_count)
    atb_memory_free(blocks[--block_count]);
}

int main(int argc, char **argv) {
  check(atb_load_library(argv[argc - 1]));
  for (bool more = true; more;) {
    atb_scope scope = atb_scope_begin();
    atb_value next = ask("conformance::next", NULL, 0);
    const atb_value *request = next.data;
    arguments = request[1];
    more = request[0].count;
    if (more)
      step(request[0].data);
    atb_value_free(&next);
    atb_scope_end(scope);
  }
  atb_value status = ask("conformance::finish", NULL, 0);
  int code = (int)((const atb_value *)status.data)->integer;
  atb_value_free(&status);
  return code;
}
