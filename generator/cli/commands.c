// The table of commands, their help, and the choice among them.
#include "cli/commands.h"

#include "cli/targets.h"

#define SOURCE_FLAGS "--decls --libtorch --yaml --keep-going "
#define CONFIG_FLAGS " --config --no-config"
#define GENERATE_FLAGS                                                                             \
  SOURCE_FLAGS "--target --only --exclude --templates --portable -o" CONFIG_FLAGS

const Command COMMANDS[] = {
    {"import", run_import, "[--libtorch DIR] [--yaml FILE] -o DIR",
     "write a snapshot of a libtorch's declarations", "--libtorch --yaml --keep-going -o", 0,
     "  atenbind import --libtorch .venv -o decls\n"
     "  atenbind import -o decls    # from LIBTORCH, CONDA_PREFIX or the current Python\n"},
    {"schemas", run_schemas, "[--libtorch DIR] [--library FILE]... [NAMESPACE]...",
     "print an extension's YAML, from what a libtorch has registered", "--libtorch --library",
     ANY_NUMBER,
     "  atenbind schemas quantized > quantized.yaml\n"
     "  atenbind schemas --libtorch .venv --library build/libmyops.so > myops.yaml\n"},
    {"generate", run_generate, "[SOURCE] [--target NAME|DIR]... [--only GLOB]... [-o DIR]",
     "write the C shim and the bindings", GENERATE_FLAGS, 0,
     "  atenbind generate\n"
     "  atenbind generate --libtorch .venv -o bindings\n"
     "  atenbind generate --only 'linalg_*' --only matmul\n"},
    {"check", run_check, "[SOURCE] [--target NAME|DIR]... [--only GLOB]... [-o DIR]",
     "exit with 1 unless DIR is what generate would write", GENERATE_FLAGS " --format", 0,
     "  atenbind check\n"
     "  atenbind check --format github\n"
     "  atenbind check --decls decls -o bindings\n"},
    {"diff", run_diff,
     "OLD NEW|--since REF [--used-in DIR] [--fail-on-break] [--format text|markdown|json]",
     "report what changed between two snapshots or libtorch folders",
     "--since --format --used-in --fail-on-break --target --only --exclude "
     "--keep-going" CONFIG_FLAGS,
     2,
     "  atenbind diff 2.10.0 2.14.1\n"
     "  atenbind diff decls .venv --used-in src --fail-on-break\n"
     "  atenbind diff --since origin/main --format markdown > pull-request.md\n"},
    {"docs", run_docs, "[SOURCE] [--target NAME|DIR]... -o DIR",
     "write the Markdown of a reference site, for mdBook",
     SOURCE_FLAGS "--target --only --exclude -o" CONFIG_FLAGS, 0,
     "  atenbind docs -o site && mdbook serve site\n"
     "  atenbind docs --target go --only 'linalg_*' -o site\n"},
    {"ir", run_ir, "[SOURCE]", "print the IR as JSON", SOURCE_FLAGS "--only --exclude" CONFIG_FLAGS,
     0,
     "  atenbind ir --only add.Tensor\n"
     "  atenbind ir | jq -r '.operators[].schema'\n"},
    {"show", run_show, "NAME... [SOURCE]",
     "show what a function does, and how each language spells it",
     SOURCE_FLAGS "--target" CONFIG_FLAGS, ANY_NUMBER,
     "  atenbind show softmax\n"
     "  atenbind show F.cross_entropy\n"
     "  atenbind show optim.Optimizer    # a class, with its methods\n"
     "  atenbind show 'running total'    # searches the sentences\n"
     "  atenbind show sum.dim_IntList --decls 2.10.0\n"},
    {"new-target", run_new_target, "NAME [-o DIR]", "write a small working target to DIR/NAME",
     "-o", 1,
     "  atenbind new-target zig\n"
     "  atenbind generate --target zig\n"},
    {"conform", run_conform,
     "[--libtorch DIR] [--only GLOB]... [--part NAME]... [--no-samples] [-o DIR] [-- DRIVER...]",
     "check a binding against PyTorch, through its driver",
     "--libtorch --only --part --no-samples -o", 0,
     "  atenbind conform --libtorch .venv -- ./driver\n"
     "  atenbind conform --only 'add*' -- lua driver.lua\n"
     "  atenbind conform    # only builds the kit, for later runs\n"},
    {"doctor", run_doctor, "[--libtorch DIR] [--portable]",
     "say what was found, what is wrong, and the fix", "--libtorch --portable" CONFIG_FLAGS, 0,
     "  atenbind doctor\n"
     "  atenbind doctor --libtorch .venv\n"},
    {0},
};

static void print_overview(Context *context, FILE *stream) {
  fputs("atenbind writes a C shim and language bindings for every libtorch operator.\n\n"
        "Usage: atenbind COMMAND [FLAGS]\n\nCommands:\n",
        stream);
  for (const Command *command = COMMANDS; command->name; command++)
    fprintf(stream, "  %-12s%s\n", command->name, command->summary);
  fprintf(stream,
          "\nBundled targets: %s\n"
          "Exit status: 0 for success, 1 if check finds a difference or --fail-on-break a break,\n"
          "and 2 for bad usage or input.\n"
          "'atenbind help COMMAND' gives flags and examples; 'atenbind --version' the version.\n",
          join(context->arena, bundled_targets(context), ", "));
}

static int print_help(Context *context, const Command *command) {
  fprintf(context->out, "Usage: atenbind %s %s\n\n%c%s.\n", command->name, command->usage,
          command->summary[0] - 'a' + 'A', command->summary + 1);
  if (strstr(command->usage, "SOURCE"))
    fputs("SOURCE is --decls, or --libtorch and/or --yaml. The default is the bundled snapshot.\n",
          context->out);
  fputs("\nFlags:\n", context->out);
  Strings taken = split(context->arena, command->flags, " ");
  for (const Flag *flag = FLAGS; flag->name; flag++)
    if (contains(taken, flag->name))
      fprintf(context->out, "  %-19s%s\n",
              format(context->arena, "%s %s", flag->name, flag->value ? flag->value : ""),
              flag->summary);
  fprintf(context->out, "\nExamples:\n%s", command->examples);
  return EXIT_OK;
}

static const Command *find_command(Context *context, const char *name) {
  Strings names = {0};
  for (const Command *command = COMMANDS; command->name; command++) {
    if (same(command->name, name))
      return command;
    PUSH(context->arena, names, command->name);
  }
  const char *hint = near_miss(context->arena, name, names);
  error_at(context, NOWHERE, "unknown command '%s'%s", name,
           *hint ? hint : "; see atenbind --help");
  return NULL;
}

static int dispatch(Context *context, int count, char **words) {
  if (!count) {
    print_overview(context, context->err);
    return EXIT_BAD_INPUT;
  }
  if (same(words[0], "--version")) {
    fputs("atenbind " ATENBIND_VERSION "\n", context->out);
    return EXIT_OK;
  }
  bool help = same(words[0], "help") || same(words[0], "--help") || same(words[0], "-h");
  if (help && count == 1) {
    print_overview(context, context->out);
    return EXIT_OK;
  }
  const Command *command = find_command(context, words[help]);
  if (!command)
    return EXIT_BAD_INPUT;
  Options options = {.help = help};
  if (!help && !parse_options(context, command, count - 1, words + 1, &options)) {
    fprintf(context->err, "usage: atenbind %s %s\n", command->name, command->usage);
    return EXIT_BAD_INPUT;
  }
  if (options.help)
    return print_help(context, command);
  if (strstr(command->flags, "--config") && !apply_config(context, &options))
    return EXIT_BAD_INPUT;
  context->keep_going = options.keep_going;
  return command->run(context, &options);
}

int run_atenbind(Context *context, int count, char **words) {
  int status = dispatch(context, count, words);
  if (fflush(context->out) != 0 || ferror(context->out))
    error_at(context, NOWHERE, "cannot write the standard output");
  return context->errors ? EXIT_BAD_INPUT : status;
}
