// What the fuzzers of the generator share: a fresh context, and the input as text.
#ifndef ATENBIND_TESTS_HARNESS_H
#define ATENBIND_TESTS_HARNESS_H

#include "base/context.h"

static void fuzz(Context *context, const char *text);

static void require(bool condition) {
  if (!condition)
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static FILE *nowhere;
  nowhere = nowhere ? nowhere : fopen("/dev/null", "w");
  Context context = context_open(nowhere, nowhere, SOURCE_ROOT);
  fuzz(&context, copy_bytes(context.arena, (const char *)data, size));
  context_close(&context);
  return 0;
}

#endif
