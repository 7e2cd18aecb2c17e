// atenbind ir: the IR as JSON.
#include "cli/commands.h"
#include "cli/source.h"
#include "cli/targets.h"
#include "ir/export.h"

int run_ir(Context *context, const Options *options) {
  Context quiet = *context; // a fault in the targets is none of this command's
  quiet.err = NULL;
  Options pinned = *options;
  pinned.pins = remembered_pins(&quiet, options, choose_targets(&quiet, options));
  const Api *api = load_api(context, &pinned, options->source);
  if (!api)
    return EXIT_BAD_INPUT;
  export_json(context->arena, api, context->out);
  return EXIT_OK;
}
