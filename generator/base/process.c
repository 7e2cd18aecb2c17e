#include "base/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

const char *first_line_of(Arena *arena, const char *const *arguments) {
  int ends[2];
  if (pipe(ends) != 0)
    return NULL;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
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
  if (failure || waitpid(child, &status, 0) < 0 || !WIFEXITED(status) || WEXITSTATUS(status))
    return NULL;
  return copy_bytes(arena, text_string(&output), strcspn(text_string(&output), "\r\n"));
}
