// Takes the place of headers.c in a build without libclang.
#include "read/headers.h"

Decls *read_headers(Context *context, const char *include) {
  error_at(context, IN_FILE(include),
           "this atenbind was built with -Dlibclang=false, so it cannot read headers; use a "
           "snapshot, or build it again with libclang");
  return NULL;
}
