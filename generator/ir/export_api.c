// The top of the exported IR: its lists, namespaces, objects, parts and the ABI's constants.
#include "ir/export.h"

typedef struct {
  Arena *arena;
  Sink *sink;
  const Api *api;
  bool refers; // the sink has the functions, types and enums already
} Exporter;

static void list_function(const Exporter *out, const Function *function) {
  if (out->refers)
    REFER(out->sink, NULL, function, schema->name);
  else
    export_function(out->arena, out->sink, function);
}

static void export_functions(const Exporter *out, const char *key, Functions functions,
                             const char *space) {
  out->sink->open_array(out->sink, key);
  EACH (function, functions)
    if (same_or_absent((*function)->home.space, space))
      list_function(out, *function);
  out->sink->close_array(out->sink);
}

static void export_objects_and_enums(const Exporter *out, const char *space) {
  Sink *sink = out->sink;
  sink->open_array(sink, "objects");
  EACH (object, out->api->objects)
    if (same_or_absent((*object)->home.space, space))
      sink->text(sink, NULL, (*object)->name);
  sink->close_array(sink);
  sink->open_array(sink, "enums");
  EACH (enumeration, out->api->enums) {
    if (!same_or_absent((*enumeration)->home.space, space))
      continue;
    if (out->refers)
      REFER(sink, NULL, *enumeration, name);
    else
      export_enum(sink, *enumeration);
  }
  sink->close_array(sink);
}

static void note_spaces(Arena *arena, const Type *type, const char *own, Strings *uses) {
  if (type->space && !same(type->space, own))
    PUSH(arena, *uses, type->space);
  if (type->element)
    note_spaces(arena, type->element, own, uses);
  EACH (item, type->items)
    note_spaces(arena, *item, own, uses);
}

static Strings spaces_used_by(const Exporter *out, const char *space) {
  Strings uses = {0};
  EACH (function, out->api->namespaced)
    if (same((*function)->home.space, space)) {
      EACH (parameter, (*function)->parameters)
        note_spaces(out->arena, parameter->type, space, &uses);
      EACH (result, (*function)->results)
        note_spaces(out->arena, result->type, space, &uses);
    }
  sort_unique(&uses);
  return uses;
}

static void export_namespace(const Exporter *out, const Group *space) {
  Sink *sink = out->sink;
  sink->open_record(sink, NULL, "namespace", NULL);
  sink->text(sink, "name", space->name);
  sink->text(sink, "doc", space->doc);
  export_strings(sink, "uses", spaces_used_by(out, space->name));
  export_objects_and_enums(out, space->name);
  export_functions(out, "functions", out->api->namespaced, space->name);
  sink->close_record(sink);
}

static bool belongs(const Function *function, const char *object, Role role) {
  return role == ROLE_CONSTRUCTOR
             ? function->role == role && same_or_absent(function->owner, object)
             : has_method(function) && same(function->receiver->type->name, object);
}

static const Function *method_of(const Api *api, const char *object, const char *name) {
  const Functions lists[] = {api->runtime, api->namespaced};
  for (size_t i = 0; i < COUNT(lists); i++)
    EACH (function, lists[i])
      if (belongs(*function, object, ROLE_METHOD) && same((*function)->method_name, name))
        return *function;
  return NULL;
}

static const Function *printer_of(const Api *api, const char *object) {
  const Function *method = method_of(api, object, "to_text");
  bool needs_more =
      method && method->parameters.count > 1 && !method->parameters.items[1].default_value;
  return needs_more ? NULL : method;
}

static void export_iteration(Sink *sink, const Api *api, const char *object) {
  const Function *start = method_of(api, object, "start");
  const char *pass = start && start->results.count == 1 ? start->results.items[0].type->name : "";
  const Function *next = method_of(api, pass, "next"), *close = method_of(api, pass, "close");
  if (!next || !close) {
    sink->text(sink, "iteration", NULL);
    return;
  }
  sink->open_record(sink, "iteration", "iteration", NULL);
  REFER(sink, "start", start, schema->name);
  REFER(sink, "next", next, schema->name);
  REFER(sink, "close", close, schema->name);
  sink->close_record(sink);
}

static void export_object(const Exporter *out, const Object *object) {
  Sink *sink = out->sink;
  sink->open_record(sink, NULL, "object", NULL);
  sink->text(sink, "name", object->name);
  sink->text(sink, "short_name", snake_case(out->arena, object->name));
  sink->text(sink, "namespace", object->home.space);
  sink->text(sink, "doc", object->doc);
  sink->open_array(sink, "subtypes");
  EACH (subtype, object->subtypes) {
    sink->open_record(sink, NULL, "subtype", NULL);
    sink->text(sink, "name", subtype->name);
    sink->text(sink, "doc", subtype->doc);
    sink->close_record(sink);
  }
  sink->close_array(sink);
  const Function *printer = printer_of(out->api, object->name);
  REFER(sink, "printer", printer, schema->name);
  export_iteration(sink, out->api, object->name);
  const Functions lists[] = {out->api->runtime, out->api->namespaced};
  for (Role role = ROLE_METHOD; role <= ROLE_CONSTRUCTOR; role++) {
    sink->open_array(sink, role == ROLE_METHOD ? "methods" : "constructors");
    for (size_t i = 0; i < COUNT(lists); i++)
      EACH (function, lists[i])
        if (belongs(*function, object->name, role))
          REFER(sink, NULL, *function, schema->name);
    sink->close_array(sink);
  }
  sink->close_record(sink);
}

static void export_part(Sink *sink, const Group *part) {
  sink->open_record(sink, NULL, "part", NULL);
  sink->text(sink, "name", part->name);
  sink->text(sink, "doc", part->doc);
  export_strings(sink, "needs", part->needs);
  sink->close_record(sink);
}

static void export_constants(Sink *sink, const char *key, Constants constants) {
  sink->open_array(sink, key);
  EACH (constant, constants) {
    sink->open_record(sink, NULL, "constant", NULL);
    sink->text(sink, "name", constant->name);
    sink->integer(sink, "value", constant->value);
    sink->close_record(sink);
  }
  sink->close_array(sink);
}

static void export_abi(Sink *sink, const Abi *abi) {
  sink->open_record(sink, "abi", "abi", NULL);
  sink->integer(sink, "version", abi->version);
  export_constants(sink, "tags", abi->tags);
  export_constants(sink, "flags", abi->flags);
  export_constants(sink, "object_kinds", abi->object_kinds);
  sink->close_record(sink);
}

static void export_all(const Exporter *out) {
  Sink *sink = out->sink;
  const Api *api = out->api;
  sink->open_record(sink, NULL, "api", NULL);
  sink->integer(sink, "ir_version", IR_VERSION);
  sink->text(sink, "libtorch_version", api->version);
  export_objects_and_enums(out, NULL);
  sink->open_array(sink, "types");
  EACH (type, api->types)
    if (out->refers)
      REFER(sink, NULL, *type, key);
    else
      export_type(sink, *type);
  sink->close_array(sink);
  export_functions(out, "operators", api->operators, NULL);
  export_functions(out, "runtime", api->runtime, NULL);
  sink->open_array(sink, "namespaces");
  EACH (space, api->namespaces)
    export_namespace(out, space);
  sink->close_array(sink);
  sink->open_array(sink, "classes");
  EACH (function, api->namespaced)
    if ((*function)->class_name)
      list_function(out, *function);
  sink->close_array(sink);
  sink->open_array(sink, "object_types");
  EACH (object, api->objects)
    export_object(out, *object);
  sink->close_array(sink);
  sink->open_array(sink, "parts");
  EACH (part, api->parts)
    export_part(sink, part);
  sink->close_array(sink);
  export_abi(sink, &api->abi);
  sink->close_record(sink);
}

void export_api(Arena *arena, const Api *api, Sink *sink) {
  export_all(&(Exporter){arena, sink, api, false});
}

void export_view(Arena *arena, const Api *view, Sink *sink) {
  export_all(&(Exporter){arena, sink, view, true});
}
