#include "ir/features.h"

#include "ir/types.h"

// The types that need no feature, besides the plain ones and the optional objects.
static const char FLAT_LIST_ARGUMENTS[] =
    " any bool float int optional_tensor scalar string tensor ";
static const char FLAT_LIST_RESULTS[] = " any float int string tensor ";

static bool is_flat(Arena *arena, const Type *type, bool is_result) {
  if (type->list)
    return !(is_result && type->optional) &&
           strstr(is_result ? FLAT_LIST_RESULTS : FLAT_LIST_ARGUMENTS,
                  format(arena, " %s ", type->element->key));
  if (type->optional && (is_result ? type->kind != KIND_OBJECT : type->kind == KIND_ANY))
    return false;
  return !type->items.count;
}

static void need(Arena *arena, Function *function, const char *feature) {
  if (feature && !contains(function->needs, feature))
    PUSH(arena, function->needs, feature);
}

static void need_classes(Arena *arena, Function *function, SchemaType written) {
  if (is_custom_class(written)) {
    need(arena, function, "script_objects");
    need(arena, function, "type_trees");
  }
  EACH (item, written.items)
    need_classes(arena, function, *item);
}

static void note_use(Arena *arena, const Type *used, const char *needs) {
  Type *type = (Type *)used; // the IR is still being built
  if (!type || contains(type->needs, needs))
    return;
  PUSH(arena, type->needs, needs);
  note_use(arena, type->plain, needs);
  note_use(arena, type->element, needs);
  EACH (item, type->items)
    note_use(arena, *item, needs);
}

void note_needs(Arena *arena, Function *function) {
  need(arena, function, function->home.feature);
  need(arena, function, function->home.space ? "namespaces" : NULL);
  EACH (parameter, function->parameters) {
    const Type *type = parameter->type;
    const Default *usual = parameter->default_value;
    if (!is_flat(arena, type, false) ||
        (type->kind == KIND_ANY && usual && (!type->list || usual->items.count)))
      need(arena, function, "type_trees");
    if (type->kind == KIND_CALLBACK || type->kind == KIND_LOAN)
      need(arena, function, "callbacks");
    if (type->callback) {
      EACH (feature, type->callback->receive->needs)
        need(arena, function, *feature);
      EACH (feature, type->callback->reply->needs)
        need(arena, function, *feature);
    }
  }
  EACH (result, function->results)
    need(arena, function, is_flat(arena, result->type, true) ? NULL : "type_trees");
  EACH (argument, function->schema->arguments)
    need_classes(arena, function, argument->type);
  EACH (result, function->schema->results)
    need_classes(arena, function, result->type);
  sort_unique(&function->needs);
  const char *needs = function->needs.count ? join(arena, function->needs, " ") : "";
  EACH (parameter, function->parameters)
    note_use(arena, parameter->type, needs);
  EACH (result, function->results)
    note_use(arena, result->type, needs);
}

Strings features_of(Arena *arena, const Api *api) {
  Strings features = {0};
  const Functions lists[] = {api->operators, api->runtime, api->namespaced};
  for (size_t i = 0; i < COUNT(lists); i++)
    EACH (function, lists[i])
      EACH (feature, (*function)->needs)
        if (!contains(features, *feature))
          PUSH(arena, features, *feature);
  sort_unique(&features);
  return features;
}

static bool is_met(Strings needs, Strings features) {
  EACH (feature, needs)
    if (!contains(features, *feature))
      return false;
  return true;
}

static bool is_type_seen(Arena *arena, const Type *type, Strings features) {
  EACH (needs, type->needs)
    if (is_met(split(arena, *needs, " "), features))
      return true;
  return false;
}

static bool is_home_seen(Home home, Strings features) {
  return (!home.feature || contains(features, home.feature)) &&
         (!home.space || contains(features, "namespaces"));
}

static Functions seen_functions(Arena *arena, Functions functions, Strings features) {
  Functions seen = {0};
  EACH (function, functions)
    if (is_met((*function)->needs, features))
      PUSH(arena, seen, *function);
  return seen;
}

static bool has_functions(const Api *api, const char *space) {
  EACH (function, api->namespaced)
    if (same((*function)->home.space, space))
      return true;
  return false;
}

// An object or an enum is seen with the functions that use it. One that none uses goes by its home.
static bool is_name_seen(Arena *arena, const Api *api, const char *name, Home home,
                         Strings features) {
  EACH (type, api->types)
    if (!(*type)->depth && (*type)->needs.count && same((*type)->name, name))
      return is_type_seen(arena, *type, features);
  return is_home_seen(home, features);
}

Api with_features(Arena *arena, const Api *api, Strings features) {
  Api view = {.version = api->version,
              .operators = seen_functions(arena, api->operators, features),
              .runtime = seen_functions(arena, api->runtime, features),
              .namespaced = seen_functions(arena, api->namespaced, features),
              .parts = api->parts,
              .abi = api->abi};
  EACH (type, api->types)
    if (is_type_seen(arena, *type, features))
      PUSH(arena, view.types, *type);
  EACH (each, api->enums)
    if (!(*each)->home.feature || is_name_seen(arena, api, (*each)->name, (*each)->home, features))
      PUSH(arena, view.enums, *each);
  EACH (object, api->objects)
    if (is_name_seen(arena, api, (*object)->name, (*object)->home, features))
      PUSH(arena, view.objects, *object);
  EACH (space, api->namespaces)
    if (has_functions(&view, space->name))
      PUSH(arena, view.namespaces, *space);
  return view;
}
