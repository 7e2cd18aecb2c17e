#include "ir/signature.h"

#include "ir/features.h"
#include "ir/names.h"

enum { LONGEST_FIXED_LIST = 1024 };

// `A` and `a` are different names in a schema, and the same once respelled.
static const char *unique_name(Arena *arena, Map *taken, const char *written) {
  const char *stem = snake_case(arena, written);
  const char *name = stem = is_digit(*stem) ? format(arena, "value%s", stem) : stem;
  for (int number = 2; map_put(arena, taken, letters_of(arena, name), name);)
    name = format(arena, "%s%d", stem, number++);
  return name;
}

static const char *alias_set(Arena *arena, SchemaType type) {
  size_t length = type.annotation ? strcspn(type.annotation, "! ") : 0;
  return length ? copy_bytes(arena, type.annotation, length) : NULL;
}

static const char *add_parameter(TypeSet *types, Function *function, const Argument *argument,
                                 Map *taken) {
  const char *problem = NULL, *bracket = strrchr(argument->type.suffix, '[');
  long size = bracket ? strtol(bracket + 1, NULL, 10) : 0;
  if (size > LONGEST_FIXED_LIST)
    return format(types->arena, "a list's size is over the limit of %d", LONGEST_FIXED_LIST);
  Parameter parameter = {.name = argument->name,
                         .short_name = unique_name(types->arena, taken, argument->name),
                         .type = resolve_type(types, argument, false, &problem),
                         .size = (int)size,
                         .alias = alias_set(types->arena, argument->type),
                         .keyword_only = argument->keyword_only,
                         .mutated = is_written(argument->type)};
  if (parameter.type && argument->default_value)
    parameter.default_value = decode_default(types, &parameter, argument->default_value, &problem);
  PUSH(types->arena, function->parameters, parameter);
  return problem;
}

static const char *add_result(TypeSet *types, Function *function, const Argument *written,
                              Map *taken) {
  const char *problem = NULL, *alias = alias_set(types->arena, written->type);
  const char *fallback = function->schema->results.count == 1
                             ? "result"
                             : format(types->arena, "result%zu", function->results.count);
  Result result = {.name = written->name,
                   .short_name =
                       unique_name(types->arena, taken, written->name ? written->name : fallback),
                   .type = resolve_type(types, written, true, &problem)};
  EACH (parameter, function->parameters)
    if (alias && parameter->alias && same(alias, parameter->alias))
      result.aliases = parameter;
  result.is_argument = result.aliases && is_written(written->type) &&
                       result.aliases->type == result.type && !result.aliases->default_value;
  PUSH(types->arena, function->results, result);
  return problem;
}

static bool can_receive(const Parameter *parameter) {
  const Type *type = parameter->type;
  return type->kind == KIND_OBJECT && !type->list && !type->optional;
}

static const Parameter *find_receiver(const Function *function) {
  EACH (parameter, function->parameters)
    if (same(parameter->name, "self") && can_receive(parameter))
      return parameter;
  const Parameter *first = function->parameters.items;
  return first && can_receive(first) && same(first->type->key, "tensor") && !first->keyword_only
             ? first
             : NULL;
}

static Arguments without_symbols(Arena *arena, Arguments arguments) {
  Arguments plain = {0};
  EACH (each, arguments) {
    Argument argument = *each;
    if (starts_with(argument.type.base, "Sym"))
      argument.type.base = lower_case(arena, argument.type.base + strlen("Sym"));
    PUSH(arena, plain, argument);
  }
  return plain;
}

static const char *plain_schema(Arena *arena, const Schema *schema) {
  if (!strstr(schema->text, "Sym"))
    return schema->text;
  Schema plain = *schema;
  plain.arguments = without_symbols(arena, schema->arguments);
  plain.results = without_symbols(arena, schema->results);
  print_schema(arena, &plain);
  return plain.text;
}

const char *build_signature(TypeSet *types, Function *function, const Argument **culprit) {
  const Schema *schema = function->schema = function->declaration->schema;
  function->plain_schema = plain_schema(types->arena, schema);
  function->variant = variant_of(schema);
  function->family = family_name(types->arena, schema);
  Map parameter_names = {0}, result_names = {0};
  const char *problem;
  EACH (argument, schema->arguments)
    if ((problem = add_parameter(types, function, *culprit = argument, &parameter_names)))
      return problem;
  EACH (result, schema->results)
    if ((problem = add_result(types, function, *culprit = result, &result_names)))
      return problem;
  function->receiver = function->role == ROLE_CONSTRUCTOR ? NULL : find_receiver(function);
  note_needs(types->arena, function);
  return NULL;
}
