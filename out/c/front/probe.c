// Says in one line whether the shim loads. `atenbind doctor` runs this, because its own process has
// libraries that a user's program would not. An argument names a library to load first.
#include <atenbind/runtime.h>

#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
  if (argc > 1)
    dlopen(argv[1], RTLD_LAZY | RTLD_GLOBAL);
  const char *version = NULL;
  atb_error *error = atb_libtorch_version(&version);
  printf("%s %s\n", error ? "error" : "ok", error ? error->message : version);
  atb_memory_free(version);
  return 0;
}
