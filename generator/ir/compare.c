#include "ir/compare.h"

const Parameter *find_parameter(const Function *function, const char *name) {
  EACH (parameter, function->parameters)
    if (same(parameter->name, name))
      return parameter;
  return NULL;
}

static const Argument *as_written(const Function *function, const Parameter *parameter) {
  return &function->schema->arguments.items[parameter - function->parameters.items];
}

static bool is_number(const Default *value) {
  return value->kind == DEFAULT_INT || value->kind == DEFAULT_FLOAT;
}

bool same_default(const Default *a, const Default *b) {
  if (!a || !b)
    return a == b;
  if (is_number(a) && is_number(b) && (a->kind == DEFAULT_FLOAT || b->kind == DEFAULT_FLOAT))
    return strtod(a->text, NULL) == strtod(b->text, NULL);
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

static void describe_parameter(Arena *arena, Change *change, const Parameter *before,
                               const Parameter *after) {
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

const char *role_of(const Result *result) {
  return result->name ? result->name : result->is_argument ? result->aliases->name : NULL;
}

bool has_result(const Function *function, const char *role) {
  EACH (result, function->results)
    if (role && role_of(result) && same(role_of(result), role))
      return true;
  return false;
}

static void describe_results(Arena *arena, Change *change) {
  const Function *a = change->before, *b = change->after;
  bool different = a->results.count != b->results.count, moved = false;
  Strings renamed = {0};
  for (size_t i = 0; i < a->results.count && i < b->results.count; i++) {
    const Result *was = &a->results.items[i], *now = &b->results.items[i];
    different |= !same(was->type->key, now->type->key) || was->is_argument != now->is_argument;
    const char *old_role = role_of(was), *role = role_of(now);
    if (old_role && role && same(old_role, role) && !was->name == !now->name)
      continue;
    if (old_role && role && !same(old_role, role) &&
        (has_result(b, old_role) || has_result(a, role)))
      moved = true;
    else if (was->name && now->name)
      PUSH(arena, renamed, format(arena, "result %s is renamed to %s", was->name, now->name));
    else if (was->name)
      PUSH(arena, renamed, format(arena, "result %s has lost its name", was->name));
  }
  if (moved)
    PUSH(arena, change->details, "the results are in another order");
  else if (different)
    PUSH(arena, change->details, "the results are different");
  else
    EACH (detail, renamed)
      PUSH(arena, change->details, *detail);
}

// The parameter of `other` that stands in this one's place, if each name is on one side alone.
static const Parameter *renamed_in(const Function *other, const Function *function,
                                   const Parameter *parameter) {
  size_t place = (size_t)(parameter - function->parameters.items);
  const Parameter *there = place < other->parameters.count ? &other->parameters.items[place] : NULL;
  return there && !find_parameter(other, parameter->name) &&
                 !find_parameter(function, there->name) &&
                 same(there->type->plain->key, parameter->type->plain->key)
             ? there
             : NULL;
}

static void describe(Arena *arena, Change *change) {
  const Parameter *previous = NULL;
  bool reordered = false;
  EACH (parameter, change->before->parameters) {
    const Parameter *kept = find_parameter(change->after, parameter->name);
    if (!kept && !renamed_in(change->after, change->before, parameter))
      PUSH(arena, change->details, format(arena, "argument %s is gone", parameter->name));
    reordered = reordered || (kept && previous && kept < previous);
    previous = kept ? kept : previous;
  }
  EACH (parameter, change->after->parameters) {
    const Parameter *renamed = renamed_in(change->before, change->after, parameter);
    if (renamed)
      PUSH(arena, change->details,
           format(arena, "argument %s is renamed to %s", renamed->name, parameter->name));
    describe_parameter(arena, change,
                       renamed ? renamed : find_parameter(change->before, parameter->name),
                       parameter);
  }
  if (reordered)
    PUSH(arena, change->details, "the arguments are in another order");
  describe_results(arena, change);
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
static Functions runtime_only_in(Arena *arena, const Api *api, const Api *other) {
  Map runtime = index_by_name(arena, other->runtime);
  Map operators = index_by_name(arena, other->operators);
  Functions alone = {0};
  EACH (function, api->runtime) {
    const char *name = (*function)->schema->name;
    if (!map_get(&runtime, name) && !map_get(&operators, name))
      PUSH(arena, alone, *function);
  }
  return alone;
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
