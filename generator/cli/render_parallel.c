#include "cli/render_parallel.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

// Lua's parser and pattern matcher recurse, and macOS gives a thread only 512 KB.
enum { STACK_BYTES = 8 << 20 };

// Each has memory and messages of its own, and only reads the IR.
typedef struct {
  const ChosenTarget *choice;
  Context context;
  char *messages;
  size_t message_length;
  Output *output; // NULL unless it succeeded
} Job;

typedef struct {
  const Api *api;
  Job *jobs;
  size_t count;
  atomic_size_t next;
} Queue;

static void run_job(Job *job, const Api *api) {
  Context *context = &job->context;
  if (!(context->err = open_memstream(&job->messages, &job->message_length)))
    return;
  Output *output = NEW(context->arena, Output);
  output->folder = job->choice->output;
  Target *target = open_target(context, &job->choice->spec, api);
  if (target && run_target(target, output) && !context->errors)
    job->output = output;
  close_target(target);
  fclose(context->err);
}

static void *work(void *argument) {
  Queue *queue = argument;
  for (size_t index; (index = queue->next++) < queue->count;)
    run_job(&queue->jobs[index], queue->api);
  return NULL;
}

static void run_jobs(Arena *arena, Queue *queue, size_t helpers) {
  pthread_t *threads = arena_alloc(arena, helpers * sizeof *threads);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  size_t started = 0;
  while (started < helpers && pthread_create(&threads[started], &attributes, work, queue) == 0)
    started++;
  pthread_attr_destroy(&attributes);
  work(queue);
  while (started)
    pthread_join(threads[--started], NULL);
}

Outputs render_in_parallel(Context *context, ChosenTargets chosen, const Api *api) {
  Arena *arena = context->arena;
  Outputs outputs = {0};
  long processors = sysconf(_SC_NPROCESSORS_ONLN);
  if (chosen.count < 2 || processors < 2)
    return outputs;
  Queue queue = {api, arena_alloc(arena, chosen.count * sizeof(Job)), chosen.count, 0};
  for (size_t i = 0; i < queue.count; i++)
    queue.jobs[i] = (Job){&chosen.items[i], .context = {NEW(arena, Arena), .data = context->data}};
  run_jobs(arena, &queue,
           (queue.count < (size_t)processors ? queue.count : (size_t)processors) - 1);

  bool succeeded = true;
  for (size_t i = 0; i < queue.count; i++)
    succeeded = succeeded && queue.jobs[i].output;
  for (Job *job = queue.jobs; job < queue.jobs + queue.count; job++) {
    if (succeeded) {
      PUSH(arena, outputs, job->output);
      arena_adopt(arena, job->context.arena);
      if (context->err)
        fwrite(job->messages, 1, job->message_length, context->err);
    }
    arena_free(job->context.arena);
    free(job->messages);
  }
  return outputs;
}
