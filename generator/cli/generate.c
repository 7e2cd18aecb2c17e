// atenbind generate and atenbind check, which differ only in what they do with the files.
#include "cli/commands.h"
#include "cli/source.h"
#include "cli/targets.h"

static const Api *render(Context *context, const Options *options, Outputs *outputs) {
  ChosenTargets chosen = choose_targets(context, options);
  const Api *api = context->errors ? NULL : load_api(context, options, options->source);
  if (!api)
    return NULL;
  EACH (choice, chosen) {
    Output *output = NEW(context->arena, Output);
    output->folder = choice->output;
    PUSH(context->arena, *outputs, output);
    Target *target = open_target(context, &choice->spec, api);
    if (target)
      run_target(target, output);
    close_target(target);
  }
  return context->errors ? NULL : api;
}

static const char *folders(Context *context, Outputs outputs) {
  Strings names = {0};
  EACH (output, outputs)
    PUSH(context->arena, names, (*output)->folder);
  return join(context->arena, names, ", ");
}

int run_generate(Context *context, const Options *options) {
  Outputs outputs = {0};
  Tally tally = {0};
  const Api *api = render(context, options, &outputs);
  if (!api || !write_outputs(context, outputs, &tally))
    return EXIT_BAD_INPUT;
  fprintf(context->out, "%zu operators in %s: %zu files written, %zu removed, %zu unchanged\n",
          api->operators.count, folders(context, outputs), tally.written, tally.removed,
          tally.unchanged);
  return EXIT_OK;
}

static void print_for_shell(FILE *stream, const char *word) {
  bool plain = true;
  for (const char *c = word; *c; c++)
    plain = plain && (is_word(*c) || strchr("+,-./:=@", *c));
  fputs(plain ? " " : " '", stream);
  for (const char *c = word; *c; c++)
    if (*c == '\'')
      fputs("'\\''", stream);
    else
      fputc(*c, stream);
  fputs(plain ? "" : "'", stream);
}

int run_check(Context *context, const Options *options) {
  Outputs outputs = {0};
  if (!render(context, options, &outputs))
    return EXIT_BAD_INPUT;
  size_t differences = 0;
  EACH (output, outputs)
    differences += check_output(context, *output);
  if (!differences) {
    fprintf(context->out, "up to date: %s\n", folders(context, outputs));
    return EXIT_OK;
  }
  fprintf(context->out, "%zu %s out of date. To mend that, run: atenbind generate", differences,
          differences == 1 ? "file is" : "files are");
  EACH (word, options->flags)
    print_for_shell(context->out, *word);
  fputc('\n', context->out);
  return EXIT_DIFFERENT;
}
