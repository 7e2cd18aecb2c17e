// Finds atenbind's data, and hands over to the library.
#include "base/files.h"
#include "cli/commands.h"

#include <limits.h>
#include <signal.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

static bool find_executable(char path[PATH_MAX]) {
#ifdef __APPLE__
  char link[PATH_MAX];
  uint32_t size = sizeof link;
  return _NSGetExecutablePath(link, &size) == 0 && realpath(link, path);
#else
  return realpath("/proc/self/exe", path);
#endif
}

// An installed program has its data beside it, wherever the prefix has moved. One in a build
// folder uses its checkout.
static const char *find_data(Arena *arena, const char *program) {
  const char *chosen = getenv("ATENBIND_DATA");
  if (chosen && *chosen)
    return chosen;
  const char *places[] = {
      program ? path_join(arena, path_parent(arena, path_parent(arena, program)), "share/atenbind")
              : ATENBIND_INSTALLED_DATA,
      ATENBIND_SOURCE_DATA};
  for (size_t i = 0; i < COUNT(places); i++)
    if (is_folder(path_join(arena, places[i], "libtorch-decls")))
      return places[i];
  return ATENBIND_INSTALLED_DATA;
}

int main(int argc, char **argv) {
  signal(SIGXFSZ, SIG_IGN); // a file size limit is then an error that we can clean up after
  Context context = context_open(stdout, stderr, NULL);
  char path[PATH_MAX];
  const char *program = find_executable(path) ? path : NULL;
  context.program = program ? program : argv[0];
  context.data = find_data(context.arena, program);
  int status = run_atenbind(&context, argc - 1, argv + 1);
  context_close(&context);
  return status;
}
