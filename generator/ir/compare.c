#include "ir/compare.h"

static const Parameter *find_parameter(const Function *function, const char *name) {
  EACH (parameter, function->parameters)
    if (same(parameter->name, name))
      return parameter;
  return NULL;
}

static const Argument *as_written(const Function *function, const Parameter *parameter) {
  return &function->schema->arguments.items[parameter - function->parameters.items];
}

static bool same_default(const Default *a, const Default *b) {
  if (!a || !b)
    return a == b;
  if (a->kind != b->kind || a->items.count != b->items.count ||
      (a->text && !same(a->text, b->text)))
    return false;
  for (size_t i = 0; i < a->items.count; i++)
    if (!same_default(&a->items.items[i], &b->items.items[i]))
      return false;
  return true;
}

static const char *default_text(const Argument *argument) {
  return argument->default_value ? argument->default_value->text : "nothing";
}

static void describe_parameter(Arena *arena, Change *change, const Parameter *after) {
  const Parameter *before = find_parameter(change->before, after->name);
  const Argument *now = as_written(change->after, after);
  if (!before) {
    PUSH(arena, change->details,
         after->default_value ? format(arena, "new argument %s=%s", after->name, default_text(now))
                              : format(arena, "new required argument %s", after->name));
    return;
  }
  const Argument *was = as_written(change->before, before);
  if (!same(before->type->key, after->type->key) || before->mutated != after->mutated)
    PUSH(arena, change->details,
         format(arena, "%s is %s, was %s", after->name, print_type(arena, now->type),
                print_type(arena, was->type)));
  if (!same_default(before->default_value, after->default_value))
    PUSH(arena, change->details,
         format(arena, "%s defaults to %s, was %s", after->name, default_text(now),
                default_text(was)));
}

static bool same_results(const Function *a, const Function *b) {
  for (size_t i = 0; i < a->results.count && i < b->results.count; i++)
    if (!same(a->results.items[i].type->key, b->results.items[i].type->key) ||
        a->results.items[i].is_argument != b->results.items[i].is_argument)
      return false;
  return a->results.count == b->results.count;
}

static void describe(Arena *arena, Change *change) {
  const Parameter *previous = NULL;
  bool reordered = false;
  EACH (parameter, change->before->parameters) {
    const Parameter *kept = find_parameter(change->after, parameter->name);
    if (!kept)
      PUSH(arena, change->details, format(arena, "argument %s is gone", parameter->name));
    reordered = reordered || (kept && previous && kept < previous);
    previous = kept ? kept : previous;
  }
  EACH (parameter, change->after->parameters)
    describe_parameter(arena, change, parameter);
  if (reordered)
    PUSH(arena, change->details, "the arguments are in another order");
  if (!same_results(change->before, change->after))
    PUSH(arena, change->details, "the results are different");
}

// The first parameter from `start` on that has a default, or that has none.
static const Parameter *next_parameter(const Function *function, const Parameter *start,
                                       bool defaulted) {
  EACH (parameter, function->parameters)
    if ((!start || parameter > start) && (parameter->default_value != NULL) == defaulted)
      return parameter;
  return NULL;
}

static bool required_differ(const Change *change, bool by_name) {
  const Parameter *a = NULL, *b = NULL;
  for (;;) {
    a = next_parameter(change->before, a, false);
    b = next_parameter(change->after, b, false);
    if (!a || !b)
      return a != b;
    // A name that moved is a swap, which still compiles and is wrong.
    bool renamed = !same(a->name, b->name);
    if (!same(a->type->key, b->type->key) ||
        (renamed && (by_name || find_parameter(change->after, a->name))))
      return true;
  }
}

static bool defaulted_differ(const Change *change, bool by_position) {
  const Parameter *a = NULL, *in_place = NULL;
  while ((a = next_parameter(change->before, a, true))) {
    const Parameter *b = find_parameter(change->after, a->name);
    in_place = next_parameter(change->after, in_place, true);
    if (!b || !b->default_value || !same(a->type->key, b->type->key) ||
        (by_position && b != in_place))
      return true;
  }
  return false;
}

bool breaks_callers(const Change *change, Callers callers) {
  if (!change->before || !change->after)
    return !change->after;
  bool gains_options =
      !next_parameter(change->before, NULL, true) && next_parameter(change->after, NULL, true);
  return !same_results(change->before, change->after) ||
         required_differ(change, callers.names_arguments) ||
         defaulted_differ(change, callers.orders_defaults) ||
         (gains_options && callers.always_takes_options);
}

static Map index_by_name(Arena *arena, Functions functions) {
  Map map = {0};
  EACH (function, functions)
    map_put(arena, &map, (*function)->schema->name, *function);
  return map;
}

static const Member *find_member(const Api *api, const char *enum_name, const char *name) {
  EACH (enumeration, api->enums)
    if (same((*enumeration)->name, enum_name))
      EACH (member, (*enumeration)->members)
        if (same(member->name, name))
          return member;
  return NULL;
}

static void compare_enums(Arena *arena, const Api *before, const Api *after, Comparison *result) {
  EACH (enumeration, before->enums)
    EACH (member, (*enumeration)->members) {
      const Member *now = find_member(after, (*enumeration)->name, member->name);
      if (!now || now->value != member->value)
        PUSH(arena, result->members,
             ((MemberChange){(*enumeration)->name, member->name, member, now}));
    }
  EACH (enumeration, after->enums)
    EACH (member, (*enumeration)->members)
      if (!find_member(before, (*enumeration)->name, member->name))
        PUSH(arena, result->members,
             ((MemberChange){(*enumeration)->name, member->name, NULL, member}));
}

// The runtime's functions in `api` that `other` has in no form.
static Strings runtime_only_in(Arena *arena, const Api *api, const Api *other) {
  Map runtime = index_by_name(arena, other->runtime);
  Map operators = index_by_name(arena, other->operators);
  Strings names = {0};
  EACH (function, api->runtime) {
    const char *name = (*function)->schema->name;
    if (!map_get(&runtime, name) && !map_get(&operators, name))
      PUSH(arena, names, name);
  }
  return names;
}

Comparison compare_apis(Arena *arena, const Api *before, const Api *after) {
  Comparison result = {.runtime_added = runtime_only_in(arena, after, before),
                       .runtime_removed = runtime_only_in(arena, before, after)};
  Map old_names = index_by_name(arena, before->operators);
  Map new_names = index_by_name(arena, after->operators);
  EACH (function, before->operators) {
    Change change = {*function, .after = map_get(&new_names, (*function)->schema->name)};
    if (!change.after) {
      PUSH(arena, result.removed, change);
    } else if (!same(change.before->schema->text, change.after->schema->text)) {
      describe(arena, &change);
      PUSH(arena, result.changed, change);
    }
  }
  EACH (function, after->operators)
    if (!map_get(&old_names, (*function)->schema->name))
      PUSH(arena, result.added, (Change){.after = *function});
  compare_enums(arena, before, after, &result);
  return result;
}
