// atenbind conform: finds the libtorch, and hands over to the conformance kit.
#include "base/files.h"
#include "cli/commands.h"
#include "read/locate.h"

#include <errno.h>
#include <unistd.h>

int run_conform(Context *context, const Options *options) {
  Arena *arena = context->arena;
  const char *script = path_join(arena, context->data, "targets/conformance/conform.sh");
  if (!is_file(script)) {
    error_at(context, IN_FILE(script), "the conformance kit is missing; install atenbind again");
    return EXIT_BAD_INPUT;
  }
  Libtorch libtorch = require_libtorch(context, options->source.libtorch);
  if (!libtorch.root)
    return EXIT_BAD_INPUT;

  // The recording holds every operator, so a subset cannot replay it.
  bool samples = !options->no_samples && !options->only.count;
  Strings words = {0};
  PUSH(arena, words, "bash");
  PUSH(arena, words, script);
  PUSH(arena, words, libtorch.root);
  PUSH(arena, words, options->output ? options->output : "");
  PUSH(arena, words, samples ? "samples" : "no-samples");
  EACH (glob, options->only)
    PUSH(arena, words, *glob);
  PUSH(arena, words, "--");
  EACH (word, options->program)
    PUSH(arena, words, *word);
  PUSH(arena, words, NULL);

  fflush(NULL);
  execvp(words.items[0], (char *const *)words.items);
  error_at(context, NOWHERE, "cannot run bash, which the conformance kit needs: %s",
           strerror(errno));
  return EXIT_BAD_INPUT;
}
