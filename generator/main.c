// Finds atenbind's data, and hands over to the library.
#include "../targets/shim/system/loading.h"
#include "base/files.h"
#include "base/system.h"
#include "cli/commands.h"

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
  start_system();
  Context context = context_open(stdout, stderr, NULL);
  char path[LONGEST_PATH];
  const char *program = sys_executable(path) ? path : NULL;
  context.program = program ? program : argv[0];
  context.data = find_data(context.arena, program);
  int status = run_atenbind(&context, argc - 1, argv + 1);
  context_close(&context);
  return status;
}
