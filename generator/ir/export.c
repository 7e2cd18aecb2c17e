// The records of functions, types and enums. export_api.c lists them.
#include "ir/export.h"

#include "ir/features.h"
#include <inttypes.h>

static const char *const VARIANT_NAMES[] = {"functional", "in_place", "out", "mutable"};
static const char *const ORIGIN_NAMES[] = {"operator", "extension", "runtime", "query",
                                           "predicate"};
static const char *const VISIBILITY_NAMES[] = {"public", "private", "internal"};
static const char *const ROLE_NAMES[] = {"function", "method", "constructor"};
static const char *const DEFAULT_NAMES[] = {"none",   "bool", "int", "float",
                                            "string", "enum", "list"};

void export_strings(Sink *sink, const char *key, Strings strings) {
  sink->open_array(sink, key);
  EACH (string, strings)
    sink->text(sink, NULL, *string);
  sink->close_array(sink);
}

void export_enum(Sink *sink, const Enum *enumeration) {
  sink->open_record(sink, NULL, "enum", enumeration);
  sink->text(sink, "name", enumeration->name);
  sink->text(sink, "short_name", enumeration->short_name);
  sink->text(sink, "summary", enumeration->summary);
  sink->text(sink, "namespace", enumeration->home.space);
  sink->open_array(sink, "members");
  EACH (member, enumeration->members) {
    sink->open_record(sink, NULL, "member", member);
    sink->text(sink, "name", member->name);
    sink->text(sink, "short_name", member->short_name);
    sink->text(sink, "qualified_name", member->qualified_name);
    sink->text(sink, "summary", member->summary);
    sink->text(sink, "deprecated", member->deprecated);
    sink->integer(sink, "value", member->value);
    sink->close_record(sink);
  }
  sink->close_array(sink);
  sink->close_record(sink);
}

static void export_default(Sink *sink, const char *key, const Default *value) {
  sink->open_record(sink, key, "default", NULL);
  sink->text(sink, "kind", DEFAULT_NAMES[value->kind]);
  sink->text(sink, "text", value->text);
  REFER(sink, "member", value->member, qualified_name);
  sink->open_array(sink, "items");
  EACH (item, value->items)
    export_default(sink, NULL, item);
  sink->close_array(sink);
  sink->close_record(sink);
}

static void export_parameter(Sink *sink, const Parameter *parameter) {
  sink->open_record(sink, NULL, "parameter", parameter);
  sink->text(sink, "name", parameter->name);
  sink->text(sink, "short_name", parameter->short_name);
  REFER(sink, "type", parameter->type, key);
  if (parameter->default_value)
    export_default(sink, "default", parameter->default_value);
  else
    sink->text(sink, "default", NULL);
  sink->text(sink, "summary", parameter->summary);
  sink->integer(sink, "size", parameter->size);
  sink->flag(sink, "keyword_only", parameter->keyword_only);
  sink->flag(sink, "mutated", parameter->mutated);
  sink->text(sink, "subtype", parameter->subtype);
  sink->flag(sink, "takes_subtypes", parameter->takes_subtypes);
  sink->close_record(sink);
}

static void export_parameters(Sink *sink, const Function *function) {
  sink->open_array(sink, "parameters");
  EACH (parameter, function->parameters)
    export_parameter(sink, parameter);
  sink->close_array(sink);
  for (int defaulted = 0; defaulted < 2; defaulted++) {
    sink->open_array(sink, defaulted ? "defaulted" : "required");
    EACH (parameter, function->parameters)
      if ((parameter->default_value != NULL) == defaulted)
        REFER(sink, NULL, parameter, name);
    sink->close_array(sink);
  }
  REFER(sink, "receiver", function->receiver, name);
}

static void export_results(Sink *sink, const Function *function) {
  sink->open_array(sink, "results");
  EACH (result, function->results) {
    sink->open_record(sink, NULL, "result", result);
    sink->text(sink, "name", result->name);
    sink->text(sink, "short_name", result->short_name);
    REFER(sink, "type", result->type, key);
    REFER(sink, "aliases", result->aliases, name);
    sink->flag(sink, "is_argument", result->is_argument);
    sink->text(sink, "subtype", result->subtype);
    REFER(sink, "same_type", result->same_type, name);
    sink->close_record(sink);
  }
  sink->close_array(sink);
  sink->open_array(sink, "outputs");
  EACH (result, function->results)
    if (!result->is_argument)
      REFER(sink, NULL, result, short_name);
  sink->close_array(sink);
}

static void export_callback(Sink *sink, const Callback *callback) {
  sink->open_record(sink, "callback", "callback", callback);
  sink->text(sink, "name", callback->name);
  sink->text(sink, "doc", callback->doc);
  sink->flag(sink, "non_escaping", callback->non_escaping);
  export_parameters(sink, callback->signature);
  export_results(sink, callback->signature);
  REFER(sink, "receive", callback->receive, schema->name);
  REFER(sink, "reply", callback->reply, schema->name);
  sink->close_record(sink);
}

void export_type(Sink *sink, const Type *type) {
  sink->open_record(sink, NULL, "type", type);
  sink->text(sink, "key", type->key);
  sink->text(sink, "kind", KIND_NAMES[type->kind]);
  sink->text(sink, "name", type->name);
  sink->flag(sink, "optional", type->optional);
  REFER(sink, "element", type->element, key);
  REFER(sink, "plain", type->optional ? type->plain : NULL, key);
  REFER(sink, "bare", type->plain, key);
  sink->open_array(sink, "items");
  EACH (item, type->items)
    REFER(sink, NULL, *item, key);
  sink->close_array(sink);
  sink->text(sink, "namespace", type->space);
  if (type->callback)
    export_callback(sink, type->callback);
  else
    sink->text(sink, "callback", NULL);
  sink->text(sink, "c_type", type->c_type);
  sink->text(sink, "c_optional_type", type->c_optional_type);
  sink->close_record(sink);
}

static void export_place(Arena *arena, Sink *sink, const Function *function) {
  export_strings(sink, "needs", feature_names(arena, function->needs));
  sink->text(sink, "namespace", function->home.space);
  sink->text(sink, "part", function->home.part);
  sink->text(sink, "header", function->home.header);
  sink->text(sink, "origin", ORIGIN_NAMES[function->origin]);
  sink->flag(sink, "is_operator", is_operator(function));
  sink->text(sink, "role", ROLE_NAMES[function->role]);
  sink->text(sink, "owner", function->owner);
  sink->text(sink, "class_name", function->class_name);
  sink->flag(sink, "has_method", has_method(function));
}

void export_names(Arena *arena, Sink *sink, const Function *function) {
  sink->text(sink, "short_name", function->short_name);
  sink->text(sink, "method_name", function->method_name);
  sink->text(sink, "family", function->family);
  bool in_place = function->variant == VARIANT_IN_PLACE;
  sink->text(sink, "family_name",
             in_place ? format(arena, "%s_in_place", function->family) : function->family);
  sink->flag(sink, "overloadable", function->overloadable);
  sink->text(sink, "symbol", function->symbol);
  sink->text(sink, "c_signature", function->c_signature);
}

void export_function(Arena *arena, Sink *sink, const Function *function) {
  sink->open_record(sink, NULL, "function", function);
  sink->text(sink, "name", function->schema->name);
  sink->text(sink, "schema", function->schema->text);
  sink->text(sink, "plain_schema", function->plain_schema);
  sink->text(sink, "doc", function->doc);
  sink->text(sink, "summary", function->summary);
  sink->text(sink, "link", function->link);
  export_strings(sink, "python_names", function->python_names);
  export_place(arena, sink, function);
  sink->text(sink, "visibility", VISIBILITY_NAMES[function->visibility]);
  export_names(arena, sink, function);
  sink->text(sink, "alias", function->alias);
  export_strings(sink, "overloads", function->overloads);
  sink->text(sink, "deprecated", function->deprecated);
  sink->flag(sink, "is_pure", function->is_pure);
  sink->flag(sink, "is_infallible", function->is_infallible);
  sink->flag(sink, "property", function->property);
  sink->text(sink, "variant", VARIANT_NAMES[function->variant]);
  sink->open_record(sink, "variants", "variants", NULL);
  for (Variant variant = 0; variant < VARIANT_COUNT; variant++) {
    const Function *other = function->variants[variant];
    sink->text(sink, VARIANT_NAMES[variant], other ? other->schema->name : NULL);
  }
  sink->close_record(sink);
  export_parameters(sink, function);
  export_results(sink, function);
  export_strings(sink, "tags", function->declaration->tags);
  export_strings(sink, "backends", function->declaration->backends);
  sink->text(sink, "python_module", function->declaration->module);
  sink->text(sink, "id", format(arena, "0x%016" PRIx64, function->id));
  export_strings(sink, "c_types", function->c_types);
  sink->text(sink, "kernel", function->kernel);
  sink->close_record(sink);
}
