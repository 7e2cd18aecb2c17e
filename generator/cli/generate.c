// atenbind generate
#include "cli/commands.h"
#include "cli/dropped.h"
#include "cli/render.h"

int run_generate(Context *context, const Options *options) {
  Outputs outputs = {0};
  Tally tally = {0};
  const Api *api = render(context, options, &outputs);
  if (!api || !write_outputs(context, outputs, &tally))
    return EXIT_BAD_INPUT;
  record_folders(context, options, outputs);
  EACH (output, outputs)
    if ((*output)->dropped)
      note_at(context, IN_FILE((*output)->folder),
              "no target in %s writes here any more, so its generated files were removed",
              options->config);
  fprintf(context->out, "%zu operators in %s: %zu files written, %zu removed, %zu unchanged\n",
          api->operators.count, folders_of(context->arena, outputs), tally.written, tally.removed,
          tally.unchanged);
  return EXIT_OK;
}
