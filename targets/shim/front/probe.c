// Says in one line whether the shim in the folder above loads. `atenbind doctor` runs this, because
// its own process has libraries that a user's program would not. An argument names a library to
// load first; or it is --list, for the path of each loaded library on the lines that follow.
#include "../system/loading.h"

#include <atenbind/runtime.h>

static void print_line(const char *text, void *unused) {
  (void)unused;
  puts(text);
}

int main(int argc, char **argv) {
  char own[LONGEST_PATH] = "", path[2 * LONGEST_PATH], cause[LONGEST_PATH] = "it is no shim";
  bool lists = argc > 1 && strcmp(argv[1], "--list") == 0;
  if (argc > 1 && !lists)
    sys_load(argv[1], SYS_GLOBAL_LAZY, path);
  sys_executable(own);
  snprintf(path, sizeof path, "%s/" OWN_LIBRARY("atenbind"), sys_to_folder(sys_to_folder(own)));
  void *shim = sys_load(path, SYS_LOCAL_NOW, cause);
  sys_function ask = shim ? sys_symbol(shim, "atb_libtorch_version") : NULL;
  if (!ask) {
    printf("error %s\n", cause);
    return 0;
  }
  const char *version = NULL;
  const atb_error *error = ((atb_error * (*)(const char **)) ask)(&version);
  fputs(error ? "error " : "ok ", stdout);
  for (const char *text = error ? error->message : version; *text; text++)
    putchar(*text == '\n' ? ' ' : *text);
  putchar('\n');
  if (lists)
    sys_each_library(print_line, NULL);
  return 0;
}
