// A context whose diagnostics a test can read, and a folder for its files.
#pragma once

#include "base/files.h"
#include "ir/build.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
#define RUN(...)                                                                                   \
  int main(void) {                                                                                 \
    const struct CMUnitTest tests[] = {__VA_ARGS__};                                               \
    return cmocka_run_group_tests(tests, NULL, NULL);                                              \
  }

// Both are fresh for each test, which runs in an empty folder.
extern Context *context;
extern Arena *arena;

int set_up(void **state);
int tear_down(void **state);

// All that has been printed since the last call. This also forgets the errors.
const char *take_messages(void);

// Fails unless there was an error, and the messages hold `expected`.
#define assert_error(expected) check_error(expected, __FILE__, __LINE__)
void check_error(const char *expected, const char *file, int line);

// Writes a file, and returns its path.
const char *file(const char *path, const char *content);

// The IR of schemas, one a line, with the bundled enums. Returns NULL after an error.
Api *api_of(const char *schemas, BuildOptions options);
const Function *function_named(const Api *api, const char *name);
