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

static bool has_custom_class(SchemaType written) {
  EACH (item, written.items)
    if (has_custom_class(*item))
      return true;
  return is_custom_class(written);
}

static unsigned needs_of(Arena *arena, const Parameter *parameter) {
  const Type *type = parameter->type;
  const Default *usual = parameter->default_value;
  bool has_dynamic_default = type->kind == KIND_ANY && usual && (!type->list || usual->items.count);
  return (!is_flat(arena, type, false) || has_dynamic_default ? NEEDS_TYPE_TREES : 0) |
         (type->kind == KIND_CALLBACK || type->kind == KIND_LOAN ? NEEDS_CALLBACKS : 0) |
         (type->callback ? type->callback->receive->needs | type->callback->reply->needs : 0);
}

// A type is seen under each choice of features under which a function that uses it is.
static void note_use(const Type *used, unsigned needs) {
  Type *type = (Type *)used; // the IR is still being built
  if (!type || type->seen_with >> needs & 1)
    return;
  for (unsigned features = 0; features <= ALL_FEATURES; features++)
    type->seen_with |= (needs & ~features ? 0U : 1U) << features;
  note_use(type->plain, needs);
  note_use(type->element, needs);
  EACH (item, type->items)
    note_use(*item, needs);
}

void note_needs(Arena *arena, Function *function) {
  unsigned needs =
      (function->home.serves_callbacks ? NEEDS_CALLBACKS : 0) |
      (function->home.space ? NEEDS_NAMESPACES : 0) |
      (function->home.serves_callbacks && function->home.space ? NEEDS_NAMESPACED_CALLBACKS : 0);
  EACH (parameter, function->parameters)
    needs |= needs_of(arena, parameter);
  EACH (result, function->results)
    needs |= is_flat(arena, result->type, true) ? 0 : NEEDS_TYPE_TREES;
  EACH (argument, function->schema->arguments)
    needs |= has_custom_class(argument->type) ? NEEDS_TYPE_TREES : 0;
  EACH (result, function->schema->results)
    needs |= has_custom_class(result->type) ? NEEDS_TYPE_TREES : 0;
  function->needs = needs;
  EACH (parameter, function->parameters)
    note_use(parameter->type, needs);
  EACH (result, function->results)
    note_use(result->type, needs);
}

Strings feature_names(Arena *arena, unsigned features) {
  Strings all = split(arena, FEATURE_NAMES, " "), names = {0};
  for (size_t i = 0; i < all.count; i++)
    if (features >> i & 1)
      PUSH(arena, names, all.items[i]);
  return names;
}

static Functions seen_functions(Arena *arena, Functions functions, unsigned features) {
  Functions seen = {0};
  EACH (function, functions)
    if (!((*function)->needs & ~features))
      PUSH(arena, seen, *function);
  return seen;
}

static bool has_functions(const Api *api, const char *space) {
  EACH (function, api->namespaced)
    if (same((*function)->home.space, space))
      return true;
  return false;
}

// An object is seen with the functions that use it, or else wherever its namespace is.
static bool is_object_seen(const Api *api, const char *name, Home home, unsigned features) {
  EACH (type, api->types)
    if (!(*type)->depth && (*type)->seen_with && same((*type)->name, name))
      return (*type)->seen_with >> features & 1;
  return !home.space || features & NEEDS_NAMESPACES;
}

Api with_features(Arena *arena, const Api *api, unsigned features) {
  Api view = {.version = api->version,
              .operators = seen_functions(arena, api->operators, features),
              .runtime = seen_functions(arena, api->runtime, features),
              .namespaced = seen_functions(arena, api->namespaced, features),
              .parts = api->parts,
              .abi = api->abi};
  EACH (type, api->types)
    if ((*type)->seen_with >> features & 1)
      PUSH(arena, view.types, *type);
  EACH (each, api->enums)
    if (!(*each)->home.space || features & NEEDS_NAMESPACES)
      PUSH(arena, view.enums, *each);
  EACH (object, api->objects)
    if (is_object_seen(api, (*object)->name, (*object)->home, features))
      PUSH(arena, view.objects, *object);
  EACH (space, api->namespaces)
    if (has_functions(&view, space->name))
      PUSH(arena, view.namespaces, *space);
  return view;
}
