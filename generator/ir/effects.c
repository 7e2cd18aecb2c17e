#include "ir/effects.h"

#include "ir/build.h"
#include "ir/tables.h"

// A generator, a storage or a stream has state, and a dynamic value may be one.
static bool is_value(const Type *type) {
  EACH (item, type->items)
    if (!is_value(*item))
      return false;
  return type->kind == KIND_OBJECT ? same(type->name, "Tensor") : type->kind != KIND_ANY;
}

static bool only_maps_values(const Function *function) {
  EACH (parameter, function->parameters)
    if (parameter->mutated || !is_value(parameter->type))
      return false;
  EACH (result, function->results)
    if (!is_value(result->type))
      return false;
  return function->results.count;
}

static void add_globs(Context *context, const Node *list, Strings *globs) {
  Nodes nodes = node_texts(context, list, "the operators");
  EACH (node, nodes)
    PUSH(context->arena, *globs, (*node)->text);
}

// Nothing is known of what an extension or a private operator does.
void find_effects(Context *context, Api *api) {
  const Node *root = read_yaml(context, table_path(context, "effects.yaml"));
  Pairs reasons = node_pairs(context, node_get(root, "impure"), "'impure'");
  Strings impure = {0}, infallible = {0};
  EACH (reason, reasons)
    add_globs(context, reason->value, &impure);
  add_globs(context, node_get(root, "infallible"), &infallible);
  EACH (each, api->operators) {
    Function *function = *each;
    function->is_pure = function->origin == ORIGIN_OPERATOR &&
                        function->visibility == VISIBILITY_PUBLIC && only_maps_values(function) &&
                        !contains(function->declaration->tags, "nondeterministic_seeded") &&
                        !matches_any(impure, function->schema);
    function->is_infallible = matches_any(infallible, function->schema);
  }
  const Functions lists[] = {api->runtime, api->namespaced};
  for (size_t i = 0; i < COUNT(lists); i++)
    EACH (each, lists[i]) {
      Function *function = *each;
      function->is_pure = contains(function->declaration->tags, "pure");
      function->is_infallible = function->origin == ORIGIN_PREDICATE ||
                                contains(function->declaration->tags, "infallible") ||
                                matches_any(infallible, function->schema);
    }
}
