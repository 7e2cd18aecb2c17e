#include "ir/abi.h"

void name_c_types(Arena *arena, Type *type) {
  static const char *const built_in[KIND_COUNT] = {[KIND_ANY] = "atb_value",
                                                   [KIND_BOOL] = "bool",
                                                   [KIND_FLOAT] = "double",
                                                   [KIND_INT] = "int64_t",
                                                   [KIND_STRING] = "const char *"};
  const char *key = type->plain->key;
  const char *plain =
      !type->list && built_in[type->kind] ? built_in[type->kind] : format(arena, "atb_%s", key);
  // A handle and a tagged value have a None of their own.
  bool has_none = !type->list && (type->kind == KIND_OBJECT || type->kind == KIND_SCALAR ||
                                  type->kind == KIND_ANY);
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
  return hash_string(text_string(&text));
}

static const char *c_signature(Arena *arena, const Function *function) {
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
  return format(arena, "atb_error *%s(%s)", function->symbol,
                types.count ? join(arena, types, ", ") : "void");
}

void define_abi(Arena *arena, Function *function) {
  function->id = identify(arena, function);
  function->symbol =
      format(arena, "atb_%s%s", function->visibility == VISIBILITY_PRIVATE ? "private_" : "",
             function->short_name);
  function->c_signature = c_signature(arena, function);
}
