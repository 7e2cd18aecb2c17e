// running.h, for Linux and macOS.
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#ifndef __GLIBC__
extern char **environ;
#endif

static inline int sys_run(const char *const *arguments, sys_streams streams, sys_reader take,
                          void *data) {
  int ends[2];
  if (pipe(ends) != 0)
    return -1;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (streams != SYS_NO_STREAM) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    if (streams == SYS_OUTPUT_AND_ERRORS)
      posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    else
      posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  }
  posix_spawn_file_actions_addclose(&actions, ends[0]);
  posix_spawn_file_actions_addclose(&actions, ends[1]);
  pid_t child;
  int failure =
      posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  char chunk[4096];
  for (ssize_t count; !failure && (count = read(ends[0], chunk, sizeof chunk)) > 0;)
    take(chunk, (size_t)count, data);
  close(ends[0]);
  int status = 0;
  errno = failure;
  if (failure || waitpid(child, &status, 0) < 0)
    return -1;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

// NOLINTNEXTLINE(readability-non-const-parameter): Windows writes to it
static inline const char *sys_argument(char **argv, int index, char room[LONGEST_PATH]) {
  (void)room;
  return argv[index];
}
