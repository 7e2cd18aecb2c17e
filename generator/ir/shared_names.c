#include "ir/shared_names.h"

typedef struct {
  Function *function;
  bool owns; // the family's name is its own short name
  bool in_table, pinned;
} Claimant;

typedef VECTOR(Claimant) Claimants;
typedef VECTOR(const Parameter *) Order;

// One literal can be an int, a float or a Scalar, so numbers count as one type.
static const char *type_class(const Type *type) {
  bool number = type->kind == KIND_INT || type->kind == KIND_FLOAT || type->kind == KIND_SCALAR ||
                type->kind == KIND_BOOL;
  return number ? "number" : type->name;
}

static bool alike(const Parameter *a, const Parameter *b) {
  return a->type->list == b->type->list && same(type_class(a->type), type_class(b->type));
}

static size_t count_required(const Function *function) {
  size_t count = 0;
  EACH (parameter, function->parameters)
    count += !parameter->default_value;
  return count;
}

static Order required_first(Arena *arena, const Function *function) {
  Order order = {0};
  for (int defaulted = 0; defaulted < 2; defaulted++)
    EACH (parameter, function->parameters)
      if ((parameter->default_value != NULL) == defaulted)
        PUSH(arena, order, parameter);
  return order;
}

// Does a call that gives only what `a` requires fit `b`, by position?
static bool fits_in_order(Arena *arena, const Function *a, const Function *b) {
  size_t count = count_required(a);
  Order given = required_first(arena, a), taken = required_first(arena, b);
  if (count < count_required(b) || count > taken.count)
    return false;
  for (size_t i = 0; i < count; i++)
    if (!alike(given.items[i], taken.items[i]))
      return false;
  return true;
}

static bool takes_what_it_requires(const Function *taker, const Function *function) {
  EACH (required, function->parameters) {
    bool found = required->default_value;
    EACH (parameter, taker->parameters)
      found = found || (same(parameter->name, required->name) && alike(parameter, required));
    if (!found)
      return false;
  }
  return true;
}

static bool some_call_fits_both(Arena *arena, const Function *a, const Function *b) {
  return fits_in_order(arena, a, b) || fits_in_order(arena, b, a) ||
         (takes_what_it_requires(a, b) && takes_what_it_requires(b, a));
}

// Of two without a pin, the simpler is likelier to have come first.
static bool must_yield(Arena *arena, const Function *function, const Claimant *rival) {
  const Function *other = rival->function;
  size_t required = count_required(function), other_required = count_required(other);
  bool simpler = required != other_required ? required < other_required
                                            : function->parameters.count < other->parameters.count;
  return (rival->owns || rival->pinned || !simpler) && some_call_fits_both(arena, function, other);
}

static void rename_new_owners(const Namer *namer, Claimants claimants) {
  EACH (owner, claimants)
    EACH (rival, claimants) {
      Function *function = owner->function;
      const char *name = owner->owns && !owner->pinned && rival->pinned && !rival->owns &&
                                 some_call_fits_both(namer->arena, function, rival->function)
                             ? yielded_name(namer, function->schema)
                             : NULL;
      if (name) {
        function->short_name = function->method_name = name;
        owner->owns = false;
      }
    }
}

static void settle(const Namer *namer, Claimants claimants) {
  rename_new_owners(namer, claimants);
  bool shared = false;
  EACH (claimant, claimants) {
    bool has_it = !claimant->owns;
    EACH (rival, claimants)
      if (has_it && rival != claimant && !claimant->pinned)
        has_it = !must_yield(namer->arena, claimant->function, rival);
    if (has_it) {
      claimant->function->overloadable = shared = true;
      claimant->function->needs_pin |= !claimant->in_table;
    }
  }
  EACH (claimant, claimants)
    claimant->function->needs_pin |= shared && claimant->owns && !claimant->in_table;
}

static Claimant claimant_of(const Namer *namer, Strings pins, Function *function, bool owns) {
  bool in_table = map_get(&namer->tables->shared_names, function->schema->name);
  return (Claimant){function, owns, in_table, in_table || contains(pins, function->schema->name)};
}

void share_names(const Namer *namer, Strings pins, Functions operators) {
  Arena *arena = namer->arena;
  Map by_name = {0};
  VECTOR(Claimants *) families = {0};
  EACH (each, operators) {
    Function *function = *each;
    const char *name = format(arena, "%s%s", function->family,
                              function->variant == VARIANT_IN_PLACE ? "_in_place" : "");
    if (function->visibility != VISIBILITY_PUBLIC || function->variant == VARIANT_OUT ||
        same(name, function->short_name))
      continue;
    Claimants *family = map_get(&by_name, name);
    if (!family) {
      map_put(arena, &by_name, name, family = NEW(arena, Claimants));
      PUSH(arena, families, family);
    }
    PUSH(arena, *family, claimant_of(namer, pins, function, false));
  }
  EACH (function, operators) {
    Claimants *family = map_get(&by_name, (*function)->short_name);
    if (family && (*function)->visibility == VISIBILITY_PUBLIC)
      PUSH(arena, *family, claimant_of(namer, pins, *function, true));
  }
  EACH (family, families)
    settle(namer, **family);
}
