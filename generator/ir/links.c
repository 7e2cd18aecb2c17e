#include "ir/links.h"

static Functions *join_group(Arena *arena, Map *groups, const char *key, Function *function) {
  Functions *group = map_get(groups, key);
  if (!group)
    map_put(arena, groups, key, group = NEW(arena, Functions));
  PUSH(arena, *group, function);
  return group;
}

// Groups the operators by key, and returns the group of each.
static Functions **group_by(Arena *arena, Functions operators,
                            const char *(*key)(Arena *, const Function *)) {
  Map groups = {0};
  Functions **found = arena_alloc(arena, operators.count * sizeof(Functions *));
  for (size_t i = 0; i < operators.count; i++)
    found[i] = join_group(arena, &groups, key(arena, operators.items[i]), operators.items[i]);
  return found;
}

static const char *variant_key(Arena *arena, const Function *function) {
  return variant_group(arena, function->schema);
}

static const char *family_key(Arena *arena, const Function *function) {
  const Schema *schema = function->schema;
  return format(arena, "%s::%s", schema->space ? schema->space : "", schema->base);
}

void link_operators(Arena *arena, Functions operators) {
  Functions **variants = group_by(arena, operators, variant_key);
  Functions **families = group_by(arena, operators, family_key);
  for (size_t i = 0; i < operators.count; i++) {
    Function *function = operators.items[i];
    function->overloads = (Strings){0};
    memset(function->variants, 0, sizeof function->variants);
    function->variants[function->variant] = function;
    EACH (other, *variants[i])
      if (!function->variants[(*other)->variant])
        function->variants[(*other)->variant] = *other;
    const Function *first = families[i]->items[0];
    if (first != function)
      function->overloads = first->overloads;
    else
      EACH (other, *families[i])
        PUSH(arena, function->overloads, (*other)->schema->name);
  }
}

void drop_operator(Arena *arena, Api *api, const Function *dropped) {
  Functions kept = {0};
  EACH (function, api->operators)
    if (*function != dropped)
      PUSH(arena, kept, *function);
  api->operators = kept;
  link_operators(arena, kept);
}
