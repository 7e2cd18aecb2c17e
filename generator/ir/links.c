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

// What a compiler sees of a call that gives only the required arguments. One literal can be an
// int, a float or a Scalar, so numbers count as one type.
static const char *call_key(Arena *arena, const Function *function) {
  Text key = {.arena = arena};
  text_printf(&key, "%d %d %d %s", function->visibility, function->variant == VARIANT_IN_PLACE,
              function->variant == VARIANT_OUT, function->family);
  EACH (parameter, function->parameters) {
    const Type *type = parameter->type;
    bool number = type->kind == KIND_INT || type->kind == KIND_FLOAT || type->kind == KIND_SCALAR ||
                  type->kind == KIND_BOOL;
    if (!parameter->default_value)
      text_printf(&key, " %s%s", number ? "number" : type->name, type->list ? "s" : "");
  }
  return text_string(&key);
}

static bool has_family_name(Arena *arena, const Function *function) {
  const char *mark = function->variant == VARIANT_IN_PLACE ? "_in_place" : "";
  return same(function->short_name, format(arena, "%s%s", function->family, mark));
}

// Of overloads that a call cannot tell apart, the family's name goes to the one that has it
// already, or else to the one that takes the most: `arange(start, end, step=1)`.
void find_overloadable(Arena *arena, Functions operators) {
  Functions **rivals = group_by(arena, operators, call_key);
  for (size_t i = 0; i < operators.count; i++) {
    Function *function = operators.items[i];
    function->overloadable =
        function->visibility == VISIBILITY_PUBLIC && function->variant != VARIANT_OUT;
    EACH (rival, *rivals[i])
      if (has_family_name(arena, *rival) ||
          (*rival != function && (*rival)->parameters.count >= function->parameters.count))
        function->overloadable = false;
  }
}
