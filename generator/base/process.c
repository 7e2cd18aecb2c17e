#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static const char *run(Arena *arena, const char *const *arguments, bool with_errors,
                       bool *succeeded) {
  int ends[2];
  *succeeded = false;
  if (pipe(ends) != 0)
    return strerror(errno);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  if (with_errors)
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  else
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child;
  int failure =
      posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  Text output = {.arena = arena};
  char chunk[4096];
  for (ssize_t count; !failure && (count = read(ends[0], chunk, sizeof chunk)) > 0;)
    text_add_bytes(&output, chunk, (size_t)count);
  close(ends[0]);
  int status;
  *succeeded =
      !failure && waitpid(child, &status, 0) >= 0 && WIFEXITED(status) && !WEXITSTATUS(status);
  return failure ? format(arena, "%s: %s", arguments[0], strerror(failure)) : text_string(&output);
}

const char *first_line_of(Arena *arena, const char *const *arguments) {
  bool succeeded;
  const char *output = run(arena, arguments, false, &succeeded);
  return succeeded ? copy_bytes(arena, output, strcspn(output, "\r\n")) : NULL;
}

const char *output_of(Arena *arena, const char *const *arguments, bool *succeeded) {
  return run(arena, arguments, true, succeeded);
}
