// atenbind schemas: an extension's YAML, from what a libtorch has registered.
#include "cli/commands.h"
#include "cli/source.h"
#include "ir/signature.h"
#include "read/registered.h"

static const char *namespace_of(Arena *arena, const char *schema) {
  return copy_bytes(arena, schema, strcspn(schema, ":"));
}

static Strings choose(Context *context, const Options *options, Registered registered) {
  Arena *arena = context->arena;
  if (!options->operands.count && options->libraries.count && !registered.added.count)
    error_at(context, NOWHERE, "the libraries registered no operator outside aten");
  if (!options->operands.count)
    return options->libraries.count ? registered.added : registered.own;
  Strings chosen = {0}, spaces = {0}, lists[] = {registered.own, registered.added};
  for (size_t i = 0; i < COUNT(lists); i++)
    EACH (schema, lists[i]) {
      const char *space = namespace_of(arena, *schema);
      PUSH(arena, spaces, space);
      if (contains(options->operands, space))
        PUSH(arena, chosen, *schema);
    }
  sort_unique(&chosen);
  sort_unique(&spaces);
  EACH (space, options->operands)
    if (same(*space, "aten"))
      error_at(context, NOWHERE, "aten is no extension: 'atenbind import' reads its operators");
    else if (!contains(spaces, *space))
      error_at(context, NOWHERE,
               "nothing is registered in '%s'%s\n  There are: %s.\n  --library loads an extension. "
               "What Python code registers, such as prims, exists only in a Python process.",
               *space, near_miss(arena, *space, spaces), join(arena, spaces, ", "));
  return chosen;
}

// The first line of the reason why a schema cannot be bound, or NULL.
static const char *problem_with(Context *context, TypeSet *types, const char *text) {
  char said[1024] = "";
  Context quiet = *context;
  quiet.err = tmpfile();
  Operator declaration = {.schema = parse_schema(&quiet, text, NOWHERE)};
  if (quiet.err) {
    if (fseek(quiet.err, 0, SEEK_SET) != 0 || !fgets(said, sizeof said, quiet.err))
      *said = '\0';
    fclose(quiet.err);
  }
  const char *problem =
      strstr(said, "': ") ? strstr(said, "': ") + strlen("': ") : "it is malformed";
  const Argument *culprit;
  if (declaration.schema)
    problem = build_signature(types, &(Function){.declaration = &declaration}, &culprit);
  return problem ? copy_bytes(context->arena, problem, strcspn(problem, "\n")) : NULL;
}

// In YAML's single quotes, only the quote itself is special.
static void print_entry(FILE *stream, const char *schema) {
  fputs("- func: '", stream);
  for (; *schema; schema++) {
    if (*schema == '\'')
      fputc('\'', stream);
    fputc(*schema, stream);
  }
  fputs("'\n", stream);
}

int run_schemas(Context *context, const Options *options) {
  Libtorch libtorch = require_libtorch(context, options->source.libtorch);
  if (!libtorch.root)
    return EXIT_BAD_INPUT;
  Registered registered = read_registered(context, libtorch, options->libraries);
  Strings schemas = context->errors ? (Strings){0} : choose(context, options, registered);
  const Decls *decls =
      context->errors ? NULL : load_decls(context, (Source){0}, (Strings){0}, false);
  if (!decls)
    return EXIT_BAD_INPUT;
  TypeSet types =
      open_types(context->arena, load_tables(context, NULL), decls, NEW(context->arena, Api));
  fputs("# Written by atenbind schemas.\n", context->out);
  EACH (schema, schemas) {
    const char *problem = problem_with(context, &types, *schema);
    if (problem) {
      fprintf(context->out, "# Left out: %s\n# ", problem);
      warning_at(context, NOWHERE, "leaving out %.*s: %s", (int)strcspn(*schema, "("), *schema,
                 problem);
    }
    print_entry(context->out, *schema);
  }
  return EXIT_OK;
}
