// atenbind diff
#include "cli/commands.h"
#include "cli/history.h"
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
        found = found || matches_any((Strings){glob, 1, 0}, (*function)->schema);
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

static Language read_language(Context *context, const Options *options, const TargetSpec *old_spec,
                              const TargetSpec *spec, Api *const apis[2]) {
  Language language = {spec->name, .before = read_usage(context, old_spec, apis[0])};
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
    if (verdict_of(*item).breaks && !(*item)->accepted)
      return true;
  return false;
}

// With --used-in, only the breaks that those sources meet are left.
static void accept_breaks(Context *context, const Report *report, Nodes globs) {
  Items items = all_items(context->arena, report);
  EACH (glob, globs) {
    bool found = false;
    EACH (each, items) {
      Item *item = *each;
      const char *text = (*glob)->text;
      bool matches = item->member ? matches_glob(text, item->name)
                                  : matches_any((Strings){&text, 1, 0}, function_of(item)->schema);
      if (matches && verdict_of(item).breaks)
        found = item->accepted = true;
    }
    if (!found && !report->used_in)
      note_at(context, (*glob)->where,
              "'%s' does not break here. Remove it, or it will hide a later break", (*glob)->text);
  }
}

static const char *label_of(Context *context, const Options *options, const Api *api, size_t side) {
  if (!options->since)
    return api->version ? api->version : options->operands.items[side];
  const char *version = api->version ? api->version : "unknown";
  return side ? version : format(context->arena, "%s at %s", version, options->since);
}

int run_diff(Context *context, const Options *options) {
  const char *style = chosen_format(context, options, "text markdown json");
  if (options->used_in && !is_folder(options->used_in) && !is_file(options->used_in))
    error_at(context, IN_FILE(options->used_in), "there is no such folder of sources");
  ChosenTargets chosen = choose_targets(context, options);
  Options pinned = *options;
  pinned.pins = remembered_pins(context, options, chosen);
  Options then = {0};
  Api *apis[2] = {0};
  for (size_t i = 0; i < COUNT(apis) && !context->errors; i++) {
    apis[i] = !options->since ? load_operand(context, &pinned, options->operands.items[i])
              : i             ? load_api(context, &pinned, options->source)
                              : load_history(context, &pinned, &then);
    if (apis[i] && options->keep_going) // only the targets can tell all that is skipped
      render_targets(context, options, chosen, apis[i]);
  }
  if (!apis[0] || !apis[1])
    return EXIT_BAD_INPUT;
  check_globs(context, options->only, apis);

  Report report = {label_of(context, options, apis[0], 0), label_of(context, options, apis[1], 1),
                   .version = options->project.version};
  ChosenTargets before = options->since ? choose_targets(context, &then) : chosen;
  for (size_t i = 0; i < chosen.count && !context->errors; i++)
    PUSH(context->arena, report.languages,
         read_language(context, options, &before.items[i].spec, &chosen.items[i].spec, apis));
  if (context->errors)
    return EXIT_BAD_INPUT;
  find_items(context->arena, &report, apis[0], apis[1]);
  if (options->used_in)
    keep_used(context, &report, options->used_in);
  if (options->used_in && !report.searched)
    warning_at(context, IN_FILE(options->used_in), "found no sources in the targets' languages");
  if (context->errors)
    return EXIT_BAD_INPUT;
  accept_breaks(context, &report, options->accepted_breaks);
  if (same(style, "json"))
    print_json_report(context, &report);
  else
    print_prose_report(context, &report, same(style, "markdown"));
  return options->fail_on_break && has_break(context->arena, &report) ? EXIT_DIFFERENT : EXIT_OK;
}
