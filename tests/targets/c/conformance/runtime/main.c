// The loop of the conformance driver, and what C does without a function of the runtime.
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>

void check(atb_error *error) {
  if (error) {
    fprintf(stderr, "%s: %s\n", error->function, error->message);
    exit(1);
  }
}

static const atb_value *ask(const char *name, const atb_value *values, int count) {
  atb_any_list answer;
  check(atb_call_operator(&answer, name, (atb_any_list){values, count}, NULL));
  is_borrowing = false;
  return owned_tree(atb_data_value(ATB_LIST, answer.items, answer.count)).data;
}

// Runs the request's body in a new scope or in other modes, and undoes that.
static atb_error *run_block(const char *name, Request *request) {
  atb_modes outer = atb_thread_modes(), modes = outer;
  atb_error *error = NULL;
  atb_value result, dtype = argument(request, "dtype");
  atb_scope scope = strcmp(name, "$scope") == 0 ? atb_scope_begin() : 0;
  if (strstr(name, "_grad"))
    modes = atb_modes_with_grad(modes, strcmp(name, "$enable_grad") == 0);
  else if (strstr(name, "inference"))
    modes = atb_modes_with_inference(modes, true);
  else if (!scope)
    error = atb_modes_set_autocast(&modes, argument(request, "device_type").integer,
                                   dtype.tag ? dtype.integer : -1);
  atb_set_thread_modes(modes);
  error = error ? error : serve(argument(request, "body").integer, NULL, 0, &result);
  atb_set_thread_modes(outer);
  if (scope)
    atb_scope_end(scope);
  return error;
}

static atb_error *run(const char *name, Request *request) {
  static atb_error missing = {.kind = ATB_KIND_LOAD, .function = "", .message = "no adapter"};
  for (const Adapter *adapter = ADAPTERS; name[0] != '$' && adapter->name; adapter++)
    if (strcmp(adapter->name, name) == 0)
      return adapter->call(request);
  if (name[0] == '$' && argument(request, "body").tag)
    return run_block(name, request);
  atb_handle object = argument(request, "object").handle;
  if (strcmp(name, "$echo") == 0)
    request->results[request->count++] = argument(request, "value");
  else if (strcmp(name, "$free") == 0)
    atb_free(object);
  else if (strcmp(name, "$keep") == 0)
    atb_scope_keep(atb_thread_scope(), object);
  else if (strcmp(name, "$unscope") == 0)
    atb_unscope(object);
  else if (strcmp(name, "$start") == 0)
    start_task(request);
  else if (strcmp(name, "$join") == 0)
    join_task(request);
  else
    return &missing;
  return NULL;
}

// Makes the calls that the kit asks for, until it ends the run or a callback. C has no collector,
// so a scope takes each request's own tensors, and the results that are not to be held.
static atb_error *loop(atb_value *result, bool is_outermost) {
  static atb_scope returned; // has a callback's result, until the next request
  for (;;) {
    atb_scope_close(returned);
    atb_scope outer = atb_thread_scope(), garbage = atb_scope_open(0);
    atb_set_thread_scope(garbage);
    const atb_value *next = ask("conformance::next", NULL, 0);
    const char *name = next[0].data;
    Request request = {.arguments = resolved(next[1])};
    bool holds = argument(&request, "$hold").tag;
    if (!*name || strcmp(name, "$return") == 0 || strcmp(name, "$raise") == 0) {
      atb_set_thread_scope(outer);
      returned = garbage;
      *result = argument(&request, "value");
      return strcmp(name, "$raise") == 0 ? atb_raise_error(ATB_KIND_RUNTIME, name) : NULL;
    }
    atb_set_thread_scope(holds ? outer : garbage);
    atb_error *error = run(name, &request);
    atb_set_thread_scope(outer);
    atb_value results = atb_data_value(ATB_LIST, request.results, request.count);
    if (error)
      ask("conformance::report_error",
          (atb_value[]){atb_int_value(error->kind), atb_string_value(error->message)}, 2);
    else
      ask("conformance::report", (atb_value[]){reported(results, holds)}, 1);
    atb_error_free(error);
    atb_scope_close(garbage);
    if (is_outermost && !running_tasks)
      free_memory();
  }
}

atb_error *serve(int64_t token, const atb_value *arguments, int64_t count, atb_value *result) {
  atb_value given = reported(atb_data_value(ATB_LIST, arguments, count), true);
  ask("conformance::report_callback", (atb_value[]){atb_int_value(token), given}, 2);
  return loop(result, false);
}

int main(int argc, char **argv) {
  atb_value none;
  check(atb_load_library(argv[argc - 1]));
  loop(&none, true);
  return (int)ask("conformance::finish", NULL, 0)->integer;
}
