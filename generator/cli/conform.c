// atenbind conform: finds the libtorch, and hands over to the conformance kit.
#include "base/files.h"
#include "base/process.h"
#include "base/system.h"
#include "cli/commands.h"
#include "read/locate.h"

#include <errno.h>

int run_conform(Context *context, const Options *options) {
  Arena *arena = context->arena;
  const char *script = path_join(arena, context->data, "targets/conformance/conform.py");
  if (!is_file(script)) {
    error_at(context, IN_FILE(script), "the conformance kit is missing; install atenbind again");
    return EXIT_BAD_INPUT;
  }
  Libtorch libtorch = require_libtorch(context, options->source.libtorch);
  if (!libtorch.root)
    return EXIT_BAD_INPUT;

  Strings words = {0};
  PUSH(arena, words, PYTHON);
  PUSH(arena, words, "-B");
  PUSH(arena, words, script);
  PUSH(arena, words, format(arena, "--atenbind=%s", context->program));
  PUSH(arena, words, format(arena, "--libtorch=%s", libtorch.root));
  if (options->output)
    PUSH(arena, words, format(arena, "--folder=%s", options->output));
  if (options->no_samples)
    PUSH(arena, words, "--no-samples");
  EACH (glob, options->only)
    PUSH(arena, words, format(arena, "--only=%s", *glob));
  EACH (part, options->parts)
    PUSH(arena, words, format(arena, "--part=%s", *part));
  PUSH(arena, words, "--");
  EACH (word, options->program)
    PUSH(arena, words, *word);
  PUSH(arena, words, NULL);

  int status = run_program(words.items);
  if (status >= 0)
    return status;
  error_at(context, NOWHERE, "the conformance kit needs " PYTHON ", meson and a C++ compiler: %s",
           strerror(errno));
  return EXIT_BAD_INPUT;
}
