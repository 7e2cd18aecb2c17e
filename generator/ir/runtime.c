#include "ir/runtime.h"

#include "ir/abi.h"
#include "ir/signature.h"
#include "ir/subtypes.h"

static Function *build_entry(Context *context, TypeSet *types, const RuntimeEntry *entry) {
  Function *function = NEW(context->arena, Function);
  *function = (Function){
      .declaration = &entry->declaration,
      .origin = entry->origin,
      .visibility = entry->internal ? VISIBILITY_INTERNAL : VISIBILITY_PUBLIC,
      .doc = entry->doc,
      .home = entry->home,
      .role = entry->role,
      .owner = entry->owner,
      .class_name = entry->class_name,
      .short_name = entry->short_name,
      .method_name = entry->method ? entry->method : entry->short_name,
      .alias = entry->alias,
      .property = entry->property,
      .is_fallback = entry->fallback,
      .kernel = entry->kernel,
  };
  const Argument *culprit;
  const char *problem = build_signature(types, function, &culprit);
  Location where = function->schema->where;
  if (problem)
    where.column += culprit->offset;
  else if (entry->role == ROLE_METHOD &&
           !(function->receiver && same(function->receiver->type->name, entry->owner)))
    problem = format(context->arena, "a method takes '%s self'", entry->owner);
  else if (!entry->home.serves_callbacks)
    problem = note_subtypes(types, entry, function);
  if (problem) {
    error_at(context, where, "function '%s': %s", function->schema->name, problem);
    return NULL;
  }
  define_abi(context->arena, function);
  return function;
}

// One half of a callback. The host calls it, so arguments and results change places.
static const Function *add_half(Context *context, TypeSet *types, const RuntimeEntry *callback,
                                bool is_reply) {
  Arena *arena = context->arena;
  const Schema *whole = callback->declaration.schema;
  const char *half = is_reply ? "reply" : "receive";
  Schema *schema = NEW(arena, Schema);
  *schema = (Schema){.base = format(arena, "%s_%s", callback->short_name, half),
                     .overload = "",
                     .results = is_reply ? (Arguments){0} : whole->arguments,
                     .where = whole->where};
  for (size_t i = 0; is_reply && i < whole->results.count; i++) {
    Argument result = whole->results.items[i];
    if (!result.name)
      result.name = whole->results.count == 1 ? "result" : format(arena, "result%zu", i);
    PUSH(arena, schema->arguments, result);
  }
  print_schema(arena, schema);
  RuntimeEntry *entry = NEW(arena, RuntimeEntry);
  *entry = (RuntimeEntry){
      .declaration.schema = schema,
      .origin = ORIGIN_RUNTIME,
      .home = {callback->home.space, .header = "core/callbacks.h", .serves_callbacks = true},
      .doc = format(arena, "%s of the %s that is running.",
                    is_reply ? "delivers the results" : "returns the arguments", whole->base),
      .kernel = format(arena, "callback_%s", half),
      .short_name = schema->base,
      .internal = true,
  };
  Function *function = build_entry(context, types, entry);
  if (function) {
    function->receiver = NULL;
    Functions *list = callback->home.space ? &types->api->namespaced : &types->api->runtime;
    PUSH(arena, *list, function);
  }
  return function;
}

// A callback is in the root, where every namespace can use it, unless it takes a namespace's
// object.
static const char *space_of_callback(TypeSet *types, const Schema *schema) {
  EACH (argument, schema->arguments) {
    const Object *object = map_get(&types->objects, argument->type.base);
    if (object && object->home.space)
      return object->home.space;
  }
  return NULL;
}

static void build_callback(Context *context, TypeSet *types, RuntimeEntry *entry) {
  entry->home =
      (Home){space_of_callback(types, entry->declaration.schema), .serves_callbacks = true};
  Callback *callback = NEW(context->arena, Callback);
  *callback = (Callback){entry->declaration.schema->base, entry->doc,
                         .signature = build_entry(context, types, entry),
                         .non_escaping = entry->non_escaping};
  if (!callback->signature)
    return;
  callback->receive = add_half(context, types, entry, false);
  callback->reply = add_half(context, types, entry, true);
  map_put(context->arena, &types->callbacks, callback->name, callback);
}

void build_runtime(Context *context, TypeSet *types, Api *api) {
  const Tables *tables = types->tables;
  api->namespaces = tables->namespaces;
  api->parts = tables->parts;
  api->abi = tables->abi;
  EACH (entry, tables->callbacks)
    build_callback(context, types, entry);
  Map taken = {0};
  EACH (function, api->operators)
    map_put(context->arena, &taken, (*function)->schema->name, *function);
  EACH (entry, tables->runtime) {
    if (map_put(context->arena, &taken, entry->declaration.schema->name, entry) && entry->fallback)
      continue;
    Function *function = build_entry(context, types, entry);
    if (function && entry->home.space)
      PUSH(context->arena, api->namespaced, function);
    else if (function)
      PUSH(context->arena, api->runtime, function);
  }
}
