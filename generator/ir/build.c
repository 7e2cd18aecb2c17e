#include "ir/build.h"

#include "ir/abi.h"
#include "ir/links.h"
#include "ir/names.h"
#include "ir/types.h"

#include <fnmatch.h>

enum { LONGEST_FIXED_LIST = 1024 };

typedef struct {
  Context *context;
  Arena *arena;
  BuildOptions options;
  TypeSet types;
} Builder;

static bool matches(const char *glob, const Schema *schema) {
  glob += starts_with(glob, "aten::") ? strlen("aten::") : 0;
  char family[3 * LONGEST_NAME];
  snprintf(family, sizeof family, "%.*s", (int)strcspn(schema->name, "."), schema->name);
  return fnmatch(glob, schema->name, 0) == 0 || fnmatch(glob, family, 0) == 0;
}

bool is_chosen(Strings globs, const Schema *schema) {
  EACH (glob, globs)
    if (matches(*glob, schema))
      return true;
  return !globs.count;
}

static Function *refuse(Builder *builder, const Function *function, const Argument *argument,
                        const char *problem) {
  const Schema *schema = function->schema;
  Location where = schema->where;
  where.column += function->declaration->derived ? 0 : argument->offset;
  bool is_operator = function->origin == ORIGIN_OPERATOR || function->origin == ORIGIN_EXTENSION;
  if (is_operator && !is_chosen(builder->options.only, schema))
    return NULL;
  if (is_operator && builder->options.keep_going) {
    warning_at(builder->context, where, "skipping operator '%s': %s", schema->name, problem);
    PUSH(builder->arena, builder->context->skipped, schema->name);
  } else {
    error_at(builder->context, where, "operator '%s': %s.\n  --keep-going skips such operators.",
             schema->name, problem);
  }
  return NULL;
}

// `A` and `a` are different names in a schema, and the same once respelled.
static const char *unique_name(Arena *arena, Map *taken, const char *written) {
  const char *stem = snake_case(arena, written), *name = stem;
  for (int number = 2; map_put(arena, taken, letters_of(arena, name), name);)
    name = format(arena, "%s%d", stem, number++);
  return name;
}

static const char *alias_set(Arena *arena, SchemaType type) {
  size_t length = type.annotation ? strcspn(type.annotation, "! ") : 0;
  return length ? copy_bytes(arena, type.annotation, length) : NULL;
}

static const char *add_parameter(Builder *builder, Function *function, const Argument *argument,
                                 Map *taken) {
  const char *problem = NULL, *bracket = strchr(argument->type.suffix, '[');
  long size = bracket ? strtol(bracket + 1, NULL, 10) : 0;
  if (size > LONGEST_FIXED_LIST)
    return format(builder->arena, "a list's size is over the limit of %d", LONGEST_FIXED_LIST);
  Parameter parameter = {.name = argument->name,
                         .short_name = unique_name(builder->arena, taken, argument->name),
                         .type = resolve_type(&builder->types, argument, false, &problem),
                         .size = (int)size,
                         .alias = alias_set(builder->arena, argument->type),
                         .keyword_only = argument->keyword_only,
                         .mutated = is_written(argument->type)};
  if (parameter.type && argument->default_value)
    parameter.default_value =
        decode_default(&builder->types, &parameter, argument->default_value, &problem);
  PUSH(builder->arena, function->parameters, parameter);
  return problem;
}

static const char *add_result(Builder *builder, Function *function, const Argument *written,
                              Map *taken) {
  const char *problem = NULL, *alias = alias_set(builder->arena, written->type);
  const char *fallback = function->schema->results.count == 1
                             ? "result"
                             : format(builder->arena, "result%zu", function->results.count);
  Result result = {.name = written->name,
                   .short_name =
                       unique_name(builder->arena, taken, written->name ? written->name : fallback),
                   .type = resolve_type(&builder->types, written, true, &problem)};
  EACH (parameter, function->parameters)
    if (alias && parameter->alias && same(alias, parameter->alias))
      result.aliases = parameter;
  result.is_argument = result.aliases && is_written(written->type) &&
                       result.aliases->type == result.type && !result.aliases->default_value;
  PUSH(builder->arena, function->results, result);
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

static Function *build_function(Builder *builder, const Operator *declaration, Origin origin) {
  Function *function = NEW(builder->arena, Function);
  const Schema *schema = declaration->schema;
  *function = (Function){.declaration = declaration,
                         .schema = schema,
                         .origin = origin,
                         .plain_schema = plain_schema(builder->arena, schema),
                         .variant = variant_of(schema),
                         .family = family_name(builder->arena, schema)};
  Map parameter_names = {0}, result_names = {0};
  const char *problem;
  EACH (argument, schema->arguments)
    if ((problem = add_parameter(builder, function, argument, &parameter_names)))
      return refuse(builder, function, argument, problem);
  EACH (result, schema->results)
    if ((problem = add_result(builder, function, result, &result_names)))
      return refuse(builder, function, result, problem);
  function->receiver = find_receiver(function);
  return function;
}

static Functions build_operators(Builder *builder, const Decls *decls) {
  Namer namer = open_namer(builder->arena, builder->types.tables);
  Functions operators = {0};
  EACH (op, decls->operators) {
    const Schema *schema = (*op)->schema;
    Function *function =
        build_function(builder, *op, schema->space ? ORIGIN_EXTENSION : ORIGIN_OPERATOR);
    if (!function)
      continue;
    function->visibility = is_private(schema) ? VISIBILITY_PRIVATE : VISIBILITY_PUBLIC;
    function->short_name = function->method_name = short_name(&namer, schema);
    // Only the headers can say that libtorch's build made a variant that `autogen` asks for.
    if (!schema->space && (decls->version || !contains((*op)->tags, "generated")))
      function->kernel = kernel_name(builder->arena, schema);
    PUSH(builder->arena, operators, function);
  }
  share_names(&namer, builder->options.pins, operators);
  EACH (function, operators)
    define_abi(builder->arena, *function);
  return operators;
}

static void build_runtime(Builder *builder, Api *api) {
  Map taken = {0};
  EACH (function, api->operators)
    map_put(builder->arena, &taken, (*function)->schema->name, *function);
  EACH (entry, builder->types.tables->runtime) {
    const char *name = entry->declaration.schema->name;
    if (map_put(builder->arena, &taken, name, entry) && entry->fallback)
      continue;
    builder->types.feature = entry->feature;
    Function *function = build_function(builder, &entry->declaration, entry->origin);
    if (!function)
      continue;
    function->visibility = entry->internal ? VISIBILITY_INTERNAL : VISIBILITY_PUBLIC;
    function->short_name = name;
    function->method_name = entry->method ? entry->method : name;
    function->doc = entry->doc;
    function->is_fallback = entry->fallback;
    function->feature = entry->feature;
    function->property = entry->property;
    function->kernel = entry->kernel;
    define_abi(builder->arena, function);
    PUSH(builder->arena, api->runtime, function);
  }
}

static void check_globs(Builder *builder, const Decls *decls) {
  EACH (glob, builder->options.only) {
    Strings families = {0};
    bool found = false;
    EACH (op, decls->operators) {
      found = found || matches(*glob, (*op)->schema);
      PUSH(builder->arena, families, (*op)->schema->base);
    }
    if (!found)
      error_at(builder->context, NOWHERE, "the pattern '%s' matches no operator%s", *glob,
               near_miss(builder->arena, *glob, families));
  }
}

static void check_own_names(Builder *builder, const Decls *decls) {
  if (builder->options.names)
    EACH (row, builder->options.names->pairs)
      if (!map_get(&decls->by_name, row->key->text))
        warning_at(builder->context, row->key->where, "this libtorch has no operator '%s' to name",
                   row->key->text);
}

// A type comes after those that it refers to.
static int compare_types(const void *left, const void *right) {
  const Type *a = *(Type *const *)left, *b = *(Type *const *)right;
  int depth = (2 * a->list + a->optional) - (2 * b->list + b->optional);
  return depth ? depth : strcmp(a->key, b->key);
}

Api *build_api(Context *context, const Decls *decls, BuildOptions options) {
  int errors = context->errors;
  Api *api = NEW(context->arena, Api);
  api->version = decls->version;
  Tables *tables = load_tables(context, options.names);
  add_header_functions(context, tables, decls);
  if (context->errors > errors)
    return NULL;

  Builder builder = {context, context->arena, options,
                     .types = open_types(context->arena, tables, decls, api)};
  if (!options.one_of_two) {
    check_globs(&builder, decls);
    check_own_names(&builder, decls);
  }
  Functions all = build_operators(&builder, decls);
  EACH (function, all)
    if (is_chosen(options.only, (*function)->schema))
      PUSH(context->arena, api->operators, *function);
  link_operators(context->arena, api->operators);
  build_runtime(&builder, api);
  SORT(api->types, compare_types);
  if (!options.types_only)
    check_collisions(context, api, options.keep_going, options.established);
  list_skipped(context);
  return context->errors > errors ? NULL : api;
}
