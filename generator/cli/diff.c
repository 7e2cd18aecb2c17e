// atenbind diff
#include "cli/commands.h"
#include "cli/report.h"
#include "cli/source.h"
#include "cli/targets.h"
#include "ir/build.h"

static Items items_of(Arena *arena, Changes changes, Strings only) {
  Items items = {0};
  EACH (change, changes) {
    const Function *function = change->after ? change->after : change->before;
    if (is_chosen(only, function->schema))
      PUSH(arena, items, ((Item){change, .function = function}));
  }
  return items;
}

static void add_impacts(Context *context, Target *target, Items items) {
  EACH (item, items) {
    const char *name = context->errors ? NULL : spell_function(target, "name", item->function);
    if (name)
      PUSH(context->arena, item->impacts,
           ((Impact){name, breaks_callers(item->change, target_callers(target))}));
  }
}

static void add_language(Context *context, Report *report, const TargetSpec *spec,
                         const Api *before, const Api *after) {
  PUSH(context->arena, report->languages, spec->name);
  Target *target = open_target(context, spec, before);
  add_impacts(context, target, report->removed);
  close_target(target);
  target = context->errors ? NULL : open_target(context, spec, after);
  add_impacts(context, target, report->added);
  add_impacts(context, target, report->changed);
  close_target(target);
}

int run_diff(Context *context, const Options *options) {
  const char *style = options->format ? options->format : "text";
  Strings styles = split(context->arena, "text markdown json", " ");
  if (!contains(styles, style))
    error_at(context, NOWHERE, "--format is text, markdown or json, not '%s'%s", style,
             near_miss(context->arena, style, styles));
  ChosenTargets chosen = choose_targets(context, options);

  // A subset's pattern may match in one release alone, so it is applied to the differences.
  Options whole = {.names = options->names, .keep_going = options->keep_going};
  const Api *apis[2] = {0};
  for (size_t i = 0; i < COUNT(apis) && !context->errors; i++)
    apis[i] = load_api(context, &whole, source_named(context, options->operands.items[i]));
  if (!apis[0] || !apis[1])
    return EXIT_BAD_INPUT;
  EACH (glob, options->only) {
    bool found = false;
    for (size_t i = 0; i < COUNT(apis); i++)
      EACH (function, apis[i]->operators)
        found = found || is_chosen((Strings){glob, 1, 0}, (*function)->schema);
    if (!found)
      error_at(context, NOWHERE, "the pattern '%s' matches no operator of either release", *glob);
  }

  Report report = {.old_label = apis[0]->version ? apis[0]->version : options->operands.items[0],
                   .new_label = apis[1]->version ? apis[1]->version : options->operands.items[1],
                   .comparison = compare_apis(context->arena, apis[0], apis[1])};
  report.added = items_of(context->arena, report.comparison.added, options->only);
  report.removed = items_of(context->arena, report.comparison.removed, options->only);
  report.changed = items_of(context->arena, report.comparison.changed, options->only);
  EACH (choice, chosen)
    if (!context->errors)
      add_language(context, &report, &choice->spec, apis[0], apis[1]);
  if (context->errors)
    return EXIT_BAD_INPUT;
  if (same(style, "json"))
    print_json_report(context, &report);
  else
    print_prose_report(context, &report, same(style, "markdown"));
  return EXIT_OK;
}
