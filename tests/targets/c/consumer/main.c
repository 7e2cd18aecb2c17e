// A program that is linked to the shim, for atenbind-bundle to move.
#include <atenbind.h>
#include <stdio.h>

int main(void) {
  const char *version = NULL;
  atb_error *error = atb_libtorch_version(&version);
  printf("libtorch %s\n", error ? error->message : version);
  atb_memory_free(version);
  return error != NULL;
}
