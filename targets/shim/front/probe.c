// Says in one line whether the shim in the folder above loads. `atenbind doctor` runs this, because
// its own process has libraries that a user's program would not. An argument names a library to
// load first; or it is --list, for the path of each loaded library on the lines that follow.
#include "libtorch.h"

#include <atenbind/runtime.h>

#include <dlfcn.h>
#include <stdio.h>

#ifdef __linux__
#include <link.h>

static int print_library(struct dl_phdr_info *library, size_t size, void *unused) {
  (void)size, (void)unused;
  if (strchr(library->dlpi_name, '/'))
    puts(library->dlpi_name);
  return 0;
}
#endif

int main(int argc, char **argv) {
  bool lists = argc > 1 && strcmp(argv[1], "--list") == 0;
  if (argc > 1 && !lists)
    dlopen(argv[1], RTLD_LAZY | RTLD_GLOBAL);
  char path[LONGEST_PATH];
  const char *slash = strrchr(argv[0], '/'), *version = NULL;
  snprintf(path, sizeof path, "%.*s../libatenbind" LIBRARY_SUFFIX,
           slash ? (int)(slash + 1 - argv[0]) : 0, argv[0]);
  void *shim = dlopen(path, RTLD_NOW), *symbol = shim ? dlsym(shim, "atb_libtorch_version") : NULL;
  if (!symbol) {
    printf("error %s\n", dlerror());
    return 0;
  }
  __typeof__(&atb_libtorch_version) ask;
  memcpy(&ask, &symbol, sizeof symbol);
  const atb_error *error = ask(&version);
  fputs(error ? "error " : "ok ", stdout);
  for (const char *text = error ? error->message : version; *text; text++)
    putchar(*text == '\n' ? ' ' : *text);
  putchar('\n');
#ifdef __linux__
  if (lists)
    dl_iterate_phdr(print_library, NULL);
#endif
  return 0;
}
