#include "upgrade/report.h"

const Function *function_of(const Item *item) {
  return item->change.after ? item->change.after : item->change.before;
}

Verdict verdict_of(const Item *item) {
  Verdict verdict = {0};
  EACH (use, item->uses)
    verdict = worse(verdict, use->verdict);
  if (!item->uses.count)
    EACH (impact, item->impacts)
      verdict = worse(verdict, impact->verdict);
  return verdict;
}

Items all_items(Arena *arena, const Report *report) {
  const Items lists[] = {report->changed, report->removed, report->added,
                         report->members, report->queries, report->deprecated};
  Items all = {0};
  for (size_t i = 0; i < COUNT(lists); i++)
    EACH (item, lists[i])
      PUSH(arena, all, *item);
  return all;
}

static Item *function_item(Arena *arena, const Report *report, Change change, const char *cause) {
  Item *item = NEW(arena, Item);
  *item = (Item){.cause = cause, .change = change};
  item->name = function_of(item)->schema->name;
  EACH (language, report->languages) {
    const Spelling *spelling = map_get(
        change.after ? &language->after.functions : &language->before.functions, item->name);
    PUSH(arena, item->impacts,
         ((Impact){spelling ? spelling->name : item->name,
                   judge_function(arena, language, item->name)}));
  }
  return item;
}

static Item *member_item(Arena *arena, const Report *report, const MemberChange *change) {
  Item *item = NEW(arena, Item);
  *item = (Item){format(arena, "%s.%s", change->enumeration, change->name),
                 !change->before  ? "added"
                 : !change->after ? "removed"
                                  : "renumbered, so all that uses it must be compiled again",
                 .member = change};
  EACH (language, report->languages) {
    const char *name =
        map_get(change->after ? &language->after.members : &language->before.members, item->name);
    Verdict gone = {true, .reason = format(arena, "%s is gone", name)};
    PUSH(arena, item->impacts, ((Impact){name, change->after ? (Verdict){0} : gone}));
  }
  return item;
}

static Map written_types(Arena *arena, const Api *api) {
  Map types = {0};
  EACH (function, api->operators)
    EACH (argument, (*function)->schema->arguments)
      map_put(arena, &types, argument->type.base, argument);
  return types;
}

// Operators that go together with one of libtorch's types have that for their cause.
static const char *lost_type(const Function *function, const Map *remaining) {
  EACH (argument, function->schema->arguments) {
    const Parameter *parameter =
        &function->parameters.items[argument - function->schema->arguments.items];
    bool stands_in = parameter->type->kind == KIND_STRING && !same(argument->type.base, "str");
    bool is_own = parameter->type->kind == KIND_OBJECT && !same(argument->type.base, "Tensor");
    if ((stands_in || is_own) && !map_get(remaining, argument->type.base))
      return argument->type.base;
  }
  return NULL;
}

// An operator whose schema is as it was can still lose a name, or a call, to another.
static void find_changed(Arena *arena, Report *report, Changes changes, const Api *before,
                         const Api *after) {
  Map changed = {0}, kept = {0};
  EACH (change, changes)
    map_put(arena, &changed, change->before->schema->name, change);
  EACH (function, after->operators)
    map_put(arena, &kept, (*function)->schema->name, *function);
  EACH (function, before->operators) {
    const Change *known = map_get(&changed, (*function)->schema->name);
    Change change =
        known ? *known : (Change){*function, .after = map_get(&kept, (*function)->schema->name)};
    Item *item = change.after ? function_item(arena, report, change, NULL) : NULL;
    if (!item || !(known || verdict_of(item).breaks))
      continue;
    if (!change.details.count && verdict_of(item).breaks)
      PUSH(arena, item->change.details, verdict_of(item).reason);
    item->cause = item->change.details.count ? join(arena, item->change.details, "; ") : NULL;
    PUSH(arena, report->changed, item);
  }
}

static void find_deprecated_members(Arena *arena, Report *report, const Enum *before,
                                    const Enum *after) {
  EACH (old, before->members)
    EACH (member, after->members)
      if (member->deprecated && !old->deprecated && same(old->name, member->name)) {
        MemberChange *change = NEW(arena, MemberChange);
        *change = (MemberChange){after->name, member->name, old, member};
        Item *item = member_item(arena, report, change);
        item->cause = member->deprecated;
        PUSH(arena, report->deprecated, item);
      }
}

// If an operator has also changed, the item of that change tells what breaks.
static void find_deprecated(Arena *arena, Report *report, const Api *before, const Api *after) {
  Map marked = {0};
  EACH (function, after->operators)
    if ((*function)->deprecated)
      map_put(arena, &marked, (*function)->schema->name, *function);
  EACH (old, before->operators) {
    const Function *function = map_get(&marked, (*old)->schema->name);
    if (!function || (*old)->deprecated)
      continue;
    Item *item =
        function_item(arena, report, (Change){*old, .after = function}, function->deprecated);
    EACH (impact, item->impacts)
      impact->verdict = (Verdict){0};
    PUSH(arena, report->deprecated, item);
  }
  EACH (old, before->enums)
    EACH (enumeration, after->enums)
      if (same((*old)->name, (*enumeration)->name))
        find_deprecated_members(arena, report, *old, *enumeration);
}

const char *version_part_name(VersionPart part) {
  return (const char *[]){"major", "minor", "patch"}[part];
}

// Before 1.0, packages move each part one place to the right.
static VersionPart part_to_raise(Arena *arena, const Report *report) {
  Items items = all_items(arena, report);
  VersionPart part = VERSION_PATCH;
  EACH (item, items)
    if (verdict_of(*item).breaks)
      part = VERSION_MAJOR;
    else if ((*item)->cause && part == VERSION_PATCH)
      part = VERSION_MINOR;
  bool is_early = report->version && starts_with(report->version, "0.");
  return is_early && part != VERSION_PATCH ? part + 1 : part;
}

void find_items(Arena *arena, Report *report, const Api *before, const Api *after) {
  Comparison comparison = compare_apis(arena, before, after);
  Map remaining = written_types(arena, after);
  EACH (change, comparison.added)
    PUSH(arena, report->added, function_item(arena, report, *change, "added"));
  EACH (change, comparison.removed) {
    const char *type = lost_type(change->before, &remaining);
    PUSH(arena, report->removed,
         function_item(arena, report, *change,
                       type ? format(arena, "removed with the type %s", type) : "removed"));
  }
  find_changed(arena, report, comparison.changed, before, after);
  EACH (change, comparison.members)
    PUSH(arena, report->members, member_item(arena, report, change));
  EACH (function, comparison.runtime_added)
    PUSH(arena, report->queries,
         function_item(arena, report, (Change){.after = *function}, "added"));
  EACH (function, comparison.runtime_removed)
    PUSH(arena, report->queries,
         function_item(arena, report, (Change){.before = *function}, "removed"));
  find_deprecated(arena, report, before, after);
  report->raised = part_to_raise(arena, report);
}
