#include "cli/options.h"

const Flag FLAGS[] = {
    {"--decls", "DIR", "read a snapshot: a folder, or a bundled release such as 2.10.0"},
    {"--libtorch", "DIR", "read a libtorch: a conda prefix, virtualenv, torch folder or archive"},
    {"--yaml", "FILE", "read a native_functions.yaml, or an extension's schemas; repeatable"},
    {"--library", "FILE", "load a shared library that registers operators; repeatable"},
    {"--target", "NAME|DIR", "a bundled target, or a folder with a target.lua; repeatable"},
    {"--only", "GLOB", "keep only the operators that match; repeatable"},
    {"--exclude", "GLOB", "leave out the operators that match; repeatable"},
    {"--templates", "DIR", "let DIR/TARGET/*.tmpl replace those templates of a target"},
    {"--portable", NULL, "write packages that build without the shim, and find it when they run"},
    {"--keep-going", NULL, "skip and list the operators that cannot be bound"},
    {"--format", "FORMAT", "text or json; also markdown for diff, and github for check"},
    {"--since", "REF", "compare the project as it was at a git commit with the project now"},
    {"--used-in", "DIR", "keep the changes that the sources in DIR name, with file and line"},
    {"--fail-on-break", NULL, "exit with 1 if the report has a change that breaks callers"},
    {"--no-samples", NULL, "do not record or replay PyTorch's samples"},
    {"--part", "NAME", "run only this row of the table, such as layers; may be repeated"},
    {"-o", "DIR", "the folder of the output (also --output)"},
    {"--config", "FILE", "read this in place of the nearest " CONFIG_FILE},
    {"--no-config", NULL, "ignore any " CONFIG_FILE},
    {NULL, NULL, NULL},
};

static void set_once(Context *context, const char *flag, const char **field, const char *value) {
  if (*field)
    error_at(context, NOWHERE, "%s is given twice", flag);
  *field = value;
}

static void store(Context *context, Options *options, const char *flag, const char *value) {
  if (same(flag, "--decls"))
    set_once(context, flag, &options->source.decls, value);
  else if (same(flag, "--libtorch"))
    set_once(context, flag, &options->source.libtorch, value);
  else if (same(flag, "--yaml"))
    PUSH(context->arena, options->source.yamls, value);
  else if (same(flag, "--library"))
    PUSH(context->arena, options->libraries, value);
  else if (same(flag, "--target"))
    PUSH(context->arena, options->targets, value);
  else if (same(flag, "--only"))
    PUSH(context->arena, options->only, value);
  else if (same(flag, "--exclude"))
    PUSH(context->arena, options->exclude, value);
  else if (same(flag, "--since"))
    set_once(context, flag, &options->since, value);
  else if (same(flag, "--templates"))
    set_once(context, flag, &options->templates, value);
  else if (same(flag, "--format"))
    set_once(context, flag, &options->format, value);
  else if (same(flag, "-o"))
    set_once(context, flag, &options->output, value);
  else if (same(flag, "--config"))
    set_once(context, flag, &options->config, value);
  else if (same(flag, "--used-in"))
    set_once(context, flag, &options->used_in, value);
  else if (same(flag, "--fail-on-break"))
    options->fail_on_break = true;
  else if (same(flag, "--part"))
    PUSH(context->arena, options->parts, value);
  else if (same(flag, "--no-samples"))
    options->no_samples = true;
  else if (same(flag, "--portable"))
    options->project.portable = true;
  else if (same(flag, "--keep-going"))
    options->keep_going = true;
  else
    options->no_config = true;
}

static const Flag *find_flag(Context *context, const Command *command, const char *name) {
  Strings taken = split(context->arena, command->flags, " ");
  name = same(name, "--output") ? "-o" : name;
  for (const Flag *flag = FLAGS; flag->name; flag++)
    if (same(flag->name, name) && contains(taken, name))
      return flag;
  error_at(context, NOWHERE, "'%s' has no flag '%s'%s", command->name, name,
           near_miss(context->arena, name, taken));
  return NULL;
}

// Returns how many words the flag at `words[0]` takes up, or 0 after an error.
static int parse_flag(Context *context, const Command *command, int count, char **words,
                      Options *options) {
  const char *equals = strchr(words[0], '=');
  const Flag *flag =
      find_flag(context, command, copy_bytes(context->arena, words[0], strcspn(words[0], "=")));
  if (!flag)
    return 0;
  bool takes_next = flag->value && !equals && count > 1 && !starts_with(words[1], "--");
  const char *value = equals ? equals + 1 : takes_next ? words[1] : NULL;
  if (flag->value ? !value || !*value : value != NULL) {
    error_at(context, NOWHERE, "%s takes %s", flag->name, flag->value ? flag->value : "no value");
    return 0;
  }
  store(context, options, flag->name, value);
  for (int i = 0; i <= takes_next && !same(flag->name, "--format"); i++)
    PUSH(context->arena, options->flags, words[i]);
  return 1 + takes_next;
}

const char *chosen_format(Context *context, const Options *options, const char *known) {
  Strings formats = split(context->arena, known, " ");
  if (options->format && !contains(formats, options->format))
    error_at(context, NOWHERE, "--format is one of %s, not '%s'%s",
             join(context->arena, formats, ", "), options->format,
             near_miss(context->arena, options->format, formats));
  return options->format ? options->format : formats.items[0];
}

bool parse_options(Context *context, const Command *command, int count, char **words,
                   Options *options) {
  for (int i = 0, used = 1; i < count && used; i += used) {
    used = 1;
    if (same(words[i], "--help") || same(words[i], "-h"))
      return options->help = true;
    if (same(words[i], "--") && strstr(command->usage, "[-- "))
      while (++i < count)
        PUSH(context->arena, options->program, words[i]);
    else if (words[i][0] == '-')
      used = parse_flag(context, command, count - i, words + i, options);
    else
      PUSH(context->arena, options->operands, words[i]);
  }
  options->output_from_flag = options->output;
  options->only_from_flag = options->only.count;
  options->exclude_from_flag = options->exclude.count;
  if (context->errors)
    return false;
  size_t operands = options->since ? 0 : command->operands;
  if (options->operands.count > operands)
    error_at(context, NOWHERE, "unexpected argument '%s'", options->operands.items[operands]);
  else if (options->operands.count < operands && operands != ANY_NUMBER)
    error_at(context, NOWHERE, "'%s' needs %zu argument%s", command->name, operands,
             operands == 1 ? "" : "s");
  if (options->source.decls && options->source.libtorch)
    error_at(context, NOWHERE, "give either --decls or --libtorch, not both");
  return !context->errors;
}
