#include "cli/render_parallel.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#endif

typedef struct {
  const ChosenTarget *choice;
  pid_t process;
  Bytes messages;
  Output *output; // NULL unless it succeeded
} Job;

static void send_bytes(FILE *stream, Bytes bytes) {
  fwrite(&bytes.length, sizeof bytes.length, 1, stream);
  fwrite(bytes.data, 1, bytes.length, stream);
}

static bool receive_bytes(Arena *arena, FILE *stream, Bytes *bytes) {
  if (fread(&bytes->length, sizeof bytes->length, 1, stream) != 1)
    return false;
  char *data = arena_alloc(arena, bytes->length + 1);
  bytes->data = data;
  return fread(data, 1, bytes->length, stream) == bytes->length;
}

static void send_output(FILE *stream, const Output *output) {
  fwrite(&output->files.count, sizeof output->files.count, 1, stream);
  EACH (file, output->files) {
    send_bytes(stream, (Bytes){file->path, strlen(file->path)});
    send_bytes(stream, file->content);
    fwrite(&file->hash, sizeof file->hash, 1, stream);
  }
}

static Output *receive_output(Arena *arena, FILE *stream, const char *folder) {
  Output *output = NEW(arena, Output);
  output->folder = folder;
  size_t count;
  if (fread(&count, sizeof count, 1, stream) != 1)
    return NULL;
  while (count--) {
    OutputFile file;
    Bytes path;
    if (!receive_bytes(arena, stream, &path) || !receive_bytes(arena, stream, &file.content) ||
        fread(&file.hash, sizeof file.hash, 1, stream) != 1)
      return NULL;
    file.path = path.data;
    add_file(arena, output, file);
  }
  return output;
}

// In the child. It sends nothing unless the target succeeds.
static _Noreturn void run_job(Context *context, Target *target, const Job *job, int to_parent) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL); // or a target that loops would outlive a killed atenbind
#endif
  char *messages;
  size_t length;
  Output output = {.folder = job->choice->output};
  FILE *stream = fdopen(to_parent, "wb");
  context->err = open_memstream(&messages, &length);
  if (!stream || !context->err || !load_target(target, &job->choice->spec) ||
      !run_target(target, &output) || context->errors || fclose(context->err) != 0)
    _exit(EXIT_FAILURE);
  send_bytes(stream, (Bytes){messages, length});
  send_output(stream, &output);
  _exit(fclose(stream) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

// Returns the pipe that the job answers on, or -1.
static int start_job(Context *context, Target *target, Job *job) {
  int ends[2];
  if (pipe(ends) != 0)
    return -1;
  job->process = fork();
  if (job->process == 0) {
    close(ends[0]);
    run_job(context, target, job, ends[1]);
  }
  close(ends[1]);
  if (job->process > 0)
    return ends[0];
  close(ends[0]);
  return -1;
}

static void receive_job(Arena *arena, Job *job, int from_child) {
  FILE *stream = fdopen(from_child, "rb");
  if (!stream) {
    close(from_child);
    return;
  }
  if (receive_bytes(arena, stream, &job->messages))
    job->output = receive_output(arena, stream, job->choice->output);
  fclose(stream);
}

// The index of a pipe that is ready. If poll fails, that of any open one: reading it then waits.
static size_t next_answer(struct pollfd *pipes, size_t count) {
  bool polled = poll(pipes, count, -1) > 0;
  size_t index = 0;
  while (pipes[index].fd < 0 || (polled && !pipes[index].revents))
    index++;
  return index;
}

static void run_jobs(Context *context, Target *target, Job *jobs, size_t count) {
  long processors = sysconf(_SC_NPROCESSORS_ONLN), running = 0;
  struct pollfd *pipes = arena_alloc(context->arena, count * sizeof *pipes);
  for (size_t started = 0; started < count || running;)
    if (started < count && (!running || running < processors)) {
      pipes[started] = (struct pollfd){start_job(context, target, &jobs[started]), POLLIN, 0};
      running += pipes[started++].fd >= 0;
    } else {
      size_t index = next_answer(pipes, started);
      receive_job(context->arena, &jobs[index], pipes[index].fd);
      pipes[index].fd = -1;
      running--;
    }
  for (Job *job = jobs; job < jobs + count; job++)
    if (job->process > 0)
      waitpid(job->process, NULL, 0);
}

Outputs render_in_parallel(Context *context, ChosenTargets chosen, const Api *api) {
  Arena *arena = context->arena;
  Outputs outputs = {0};
  Target *target = chosen.count > 1 ? blank_target(context, api) : NULL;
  if (!target)
    return outputs;
  Job *jobs = arena_alloc(arena, chosen.count * sizeof *jobs);
  for (size_t i = 0; i < chosen.count; i++)
    jobs[i].choice = &chosen.items[i];
  fflush(NULL); // a child that runs out of memory would print what is buffered again
  run_jobs(context, target, jobs, chosen.count);
  close_target(target);

  for (size_t i = 0; i < chosen.count; i++)
    if (!jobs[i].output)
      return outputs;
  for (size_t i = 0; i < chosen.count; i++) {
    PUSH(arena, outputs, jobs[i].output);
    if (context->err)
      fwrite(jobs[i].messages.data, 1, jobs[i].messages.length, context->err);
  }
  return outputs;
}
