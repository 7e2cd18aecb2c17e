#include "ir/abi.h"

// A list is an array in C if the ABI has a packed form for it, or its items are tagged values.
static bool is_array(const Type *type) {
  const Type *element = type->element;
  Kind kind = element->kind;
  bool has_none = kind == KIND_OBJECT || kind == KIND_SCALAR || kind == KIND_ANY;
  bool is_packed =
      kind == KIND_BOOL || kind == KIND_INT || kind == KIND_FLOAT || kind == KIND_STRING;
  return !element->list && (has_none || (is_packed && !element->optional));
}

void name_c_types(Arena *arena, Type *type) {
  static const char *const built_in[KIND_COUNT] = {[KIND_ANY] = "atb_value",
                                                   [KIND_BOOL] = "bool",
                                                   [KIND_FLOAT] = "double",
                                                   [KIND_INT] = "int64_t",
                                                   [KIND_STRING] = "const char *"};
  if (type->list ? !is_array(type) : type->items.count > 0) {
    type->c_type = type->c_optional_type = built_in[KIND_ANY];
    return;
  }
  const char *key = type->plain->key;
  const char *plain =
      !type->list && built_in[type->kind] ? built_in[type->kind] : format(arena, "atb_%s", key);
  // A handle, a tagged value and a callback have a None of their own.
  bool has_none = !type->list && (type->kind == KIND_OBJECT || type->kind == KIND_SCALAR ||
                                  type->kind == KIND_ANY || type->kind == KIND_CALLBACK ||
                                  type->kind == KIND_LOAN);
  type->c_optional_type = has_none ? plain : format(arena, "atb_optional_%s", key);
  type->c_type = type->optional ? type->c_optional_type : plain;
}

// The id covers all that caller and shim must agree on, so a binding cannot reach a function
// with another signature. A fallback has the id of the operator that it stands in for.
static uint64_t identify(Arena *arena, const Function *function) {
  Text text = {.arena = arena};
  text_add(&text, function->schema->name);
  EACH (parameter, function->parameters)
    text_printf(&text, " %s:%s", parameter->name, parameter->type->key);
  EACH (result, function->results)
    text_printf(&text, " >%s", result->is_argument ? "" : result->type->key);
  // FNV-1a. Released bindings hold these numbers, so this is not the tables' hash, which may
  // change.
  uint64_t id = 0xcbf29ce484222325U;
  for (size_t i = 0; i < text.length; i++)
    id = (id ^ (unsigned char)text.data[i]) * 0x100000001b3U;
  return id;
}

static Strings c_types(Arena *arena, const Function *function) {
  Strings types = {0};
  EACH (result, function->results)
    if (!result->is_argument) {
      const char *type = result->type->c_type;
      PUSH(arena, types, format(arena, "%s%s*", type, ends_with(type, "*") ? "" : " "));
    }
  bool has_options = false;
  EACH (parameter, function->parameters)
    if (parameter->default_value)
      has_options = true;
    else
      PUSH(arena, types, parameter->type->c_type);
  if (has_options)
    PUSH(arena, types, format(arena, "const %s_options *", function->symbol));
  return types;
}

void define_abi(Arena *arena, Function *function) {
  function->id = identify(arena, function);
  const char *prefix =
      function->visibility == VISIBILITY_PRIVATE ? "private" : function->home.space;
  function->symbol =
      format(arena, "atb_%s%s%s", prefix ? prefix : "", prefix ? "_" : "", function->short_name);
  function->c_types = c_types(arena, function);
  function->c_signature =
      format(arena, "atb_error *%s(%s)", function->symbol,
             function->c_types.count ? join(arena, function->c_types, ", ") : "void");
}
