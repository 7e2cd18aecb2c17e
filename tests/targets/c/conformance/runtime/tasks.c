// Threads that repeat a call.
#include "driver.h"

#include <pthread.h>

int running_tasks;

static struct Task {
  pthread_t thread;
  Request given, last;
  atb_scope scope; // has the results in `last`
  atb_value messages[8];
  int message_count;
} tasks[1024];

static void *repeat(void *data) {
  struct Task *task = data;
  const Adapter *adapter = ADAPTERS;
  while (strcmp(adapter->name, argument(&task->given, "name").data) != 0)
    adapter++;
  for (int64_t round = argument(&task->given, "count").integer; round--;) {
    Request request = {.arguments = argument(&task->given, "arguments")};
    atb_scope scope = atb_scope_open(0);
    atb_set_thread_scope(scope);
    atb_error *error = adapter->call(&request);
    atb_scope_close(error ? scope : task->scope);
    if (!error)
      task->scope = scope, task->last = request;
    bool is_new = error && task->message_count < 8;
    for (int i = 0; is_new && i < task->message_count; i++)
      is_new = strcmp(task->messages[i].data, error->message) != 0;
    if (is_new)
      task->messages[task->message_count++] = atb_string_value(strdup(error->message));
    atb_error_free(error);
  }
  return NULL;
}

void start_task(Request *request) {
  static int count;
  tasks[count].given = *request;
  pthread_create(&tasks[count].thread, NULL, repeat, &tasks[count]);
  request->results[request->count++] = atb_int_value(count++);
  running_tasks++;
}

void join_task(Request *request) {
  struct Task *task = &tasks[argument(request, "task").integer];
  pthread_join(task->thread, NULL);
  running_tasks--;
  request->results[request->count++] =
      atb_data_value(ATB_LIST, task->last.results, task->last.count);
  request->results[request->count++] =
      atb_data_value(ATB_LIST, task->messages, task->message_count);
}
