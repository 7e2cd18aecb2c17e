// atenbind import
#include "base/files.h"
#include "cli/commands.h"
#include "cli/source.h"
#include "ir/build.h"
#include "read/snapshot.h"

int run_import(Context *context, const Options *options) {
  if (!options->output) {
    error_at(context, NOWHERE, "'import' needs -o DIR, the folder for the snapshot");
    return EXIT_BAD_INPUT;
  }
  const Decls *decls = load_decls(context, options->source, (Strings){0}, true);
  if (!decls || context->errors)
    return EXIT_BAD_INPUT;
  // An unknown type is best reported now, at its line in libtorch. A collision of names is left
  // for `generate`, which knows the project's own names.
  if (!build_api(context, decls,
                 (BuildOptions){.keep_going = options->keep_going, .types_only = true}))
    return EXIT_BAD_INPUT;
  const char *path = path_join(context->arena, options->output, SNAPSHOT_FILE);
  if (!write_file(context, path, print_snapshot(context->arena, decls)))
    return EXIT_BAD_INPUT;
  fprintf(context->out, "%s: %zu operators of libtorch %s\n", path, decls->operators.count,
          decls->version ? decls->version : "(release unknown)");
  return EXIT_OK;
}
