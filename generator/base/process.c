#include "base/process.h"

#include "../../targets/shim/system/running.h"

static void add_output(const char *bytes, size_t count, void *text) {
  text_add_bytes(text, bytes, count);
}

static const char *run(Arena *arena, const char *const *arguments, bool with_errors,
                       bool *succeeded) {
  Text output = {.arena = arena};
  int status =
      sys_run(arguments, with_errors ? SYS_OUTPUT_AND_ERRORS : SYS_OUTPUT, add_output, &output);
  *succeeded = status == 0;
  return status < 0 ? format(arena, "%s: %s", arguments[0], strerror(errno)) : text_string(&output);
}

int run_program(const char *const *arguments) {
  fflush(NULL);
  return sys_run(arguments, SYS_NO_STREAM, add_output, NULL);
}

const char *first_line_of(Arena *arena, const char *const *arguments) {
  bool succeeded;
  const char *output = run(arena, arguments, false, &succeeded);
  return succeeded ? copy_bytes(arena, output, strcspn(output, "\r\n")) : NULL;
}

const char *output_of(Arena *arena, const char *const *arguments, bool *succeeded) {
  return run(arena, arguments, true, succeeded);
}
