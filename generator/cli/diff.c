// atenbind diff
#include "cli/commands.h"
#include "cli/render.h"
#include "cli/source.h"
#include "emit/syntax.h"
#include "ir/build.h"
#include "upgrade/report.h"

// A subset's pattern may match in one release alone.
static void check_globs(Context *context, Strings globs, Api *const apis[2]) {
  EACH (glob, globs) {
    bool found = false;
    for (size_t i = 0; i < 2; i++)
      EACH (function, apis[i]->operators)
        found = found || is_chosen((Strings){glob, 1, 0}, (*function)->schema);
    if (!found)
      error_at(context, NOWHERE, "the pattern '%s' matches no operator of either release", *glob);
  }
}

// A target that does not name its language's sources has files of that kind among its own.
static Strings emitted_suffixes(Context *context, const TargetSpec *spec, const Api *api,
                                Syntaxes syntaxes) {
  Output output = {0};
  Target *target = open_target(context, spec, api);
  if (target)
    run_target(target, &output);
  close_target(target);
  Strings suffixes = {0};
  EACH (file, output.files) {
    const Syntax *syntax = syntax_of(context->arena, syntaxes, file->path);
    const char *suffix = suffix_of(file->path);
    if (syntax ? !syntax->is_data
               : *suffix == '.' && !same(suffix, ".txt") && !same(suffix, ".json"))
      PUSH(context->arena, suffixes, suffix);
  }
  return suffixes;
}

static Language read_language(Context *context, const Options *options, const TargetSpec *spec,
                              Api *const apis[2]) {
  Language language = {spec->name, .before = read_usage(context, spec, apis[0])};
  language.after = read_usage(context, spec, apis[1]);
  if (!context->errors)
    language.syntaxes = read_syntaxes(context, spec->folder);
  if (options->used_in && !language.before.suffixes.count && !context->errors)
    language.before.suffixes = emitted_suffixes(context, spec, apis[0], language.syntaxes);
  return language;
}

static bool has_break(Arena *arena, const Report *report) {
  Items items = all_items(arena, report);
  EACH (item, items)
    if (verdict_of(*item).breaks)
      return true;
  return false;
}

int run_diff(Context *context, const Options *options) {
  const char *style = chosen_format(context, options, "text markdown json");
  if (options->used_in && !is_folder(options->used_in) && !is_file(options->used_in))
    error_at(context, IN_FILE(options->used_in), "there is no such folder of sources");
  ChosenTargets chosen = choose_targets(context, options);
  Options pinned = *options;
  pinned.pins = remembered_pins(context, options, chosen);
  Api *apis[2] = {0};
  for (size_t i = 0; i < COUNT(apis) && !context->errors; i++) {
    apis[i] = load_operand(context, &pinned, options->operands.items[i]);
    if (apis[i] && options->keep_going) // only the targets can tell all that is skipped
      render_targets(context, options, chosen, apis[i]);
  }
  if (!apis[0] || !apis[1])
    return EXIT_BAD_INPUT;
  check_globs(context, options->only, apis);

  Report report = {.old_label = apis[0]->version ? apis[0]->version : options->operands.items[0],
                   .new_label = apis[1]->version ? apis[1]->version : options->operands.items[1]};
  EACH (choice, chosen)
    PUSH(context->arena, report.languages, read_language(context, options, &choice->spec, apis));
  if (context->errors)
    return EXIT_BAD_INPUT;
  find_items(context->arena, &report, apis[0], apis[1]);
  if (options->used_in)
    keep_used(context, &report, options->used_in);
  if (options->used_in && !report.searched)
    warning_at(context, IN_FILE(options->used_in), "found no sources in the targets' languages");
  if (context->errors)
    return EXIT_BAD_INPUT;
  if (same(style, "json"))
    print_json_report(context, &report);
  else
    print_prose_report(context, &report, same(style, "markdown"));
  return options->fail_on_break && has_break(context->arena, &report) ? EXIT_DIFFERENT : EXIT_OK;
}
