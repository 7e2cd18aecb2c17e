#include "ir/build.h"

#include "ir/abi.h"
#include "ir/links.h"
#include "ir/names.h"
#include "ir/option_summaries.h"
#include "ir/runtime.h"
#include "ir/signature.h"
#include "ir/summaries.h"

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
  return matches_glob(glob, schema->name) || matches_glob(glob, family);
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
  if (!is_chosen(builder->options.only, schema))
    return NULL;
  if (builder->options.keep_going) {
    warning_at(builder->context, where, "skipping operator '%s': %s", schema->name, problem);
    PUSH(builder->arena, builder->context->skipped, schema->name);
  } else {
    error_at(builder->context, where, "operator '%s': %s.\n  --keep-going skips such operators.",
             schema->name, problem);
  }
  return NULL;
}

static Function *build_operator(Builder *builder, const Operator *declaration) {
  Function *function = NEW(builder->arena, Function);
  function->declaration = declaration;
  function->origin = declaration->schema->space ? ORIGIN_EXTENSION : ORIGIN_OPERATOR;
  const Argument *culprit;
  const char *problem = build_signature(&builder->types, function, &culprit);
  return problem ? refuse(builder, function, culprit, problem) : function;
}

static Functions build_operators(Builder *builder, const Decls *decls) {
  Namer namer = open_namer(builder->arena, builder->types.tables);
  Functions operators = {0};
  EACH (op, decls->operators) {
    const Schema *schema = (*op)->schema;
    Function *function = build_operator(builder, *op);
    if (!function)
      continue;
    function->visibility = is_private(schema) ? VISIBILITY_PRIVATE : VISIBILITY_PUBLIC;
    function->short_name = function->method_name = short_name(&namer, schema);
    // Only the headers can say that libtorch's build made a variant that `autogen` asks for.
    if (!schema->space && (decls->version || !contains((*op)->tags, "generated")))
      function->kernel = kernel_name(builder->arena, schema);
    PUSH(builder->arena, operators, function);
  }
  give_second_names(&namer, operators);
  share_names(&namer, builder->options.pins, operators);
  EACH (function, operators)
    define_abi(builder->arena, *function);
  return operators;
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
  return a->depth != b->depth ? a->depth - b->depth : strcmp(a->key, b->key);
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
  build_runtime(context, &builder.types, api);
  add_summaries(context, api);
  add_option_summaries(context, api);
  SORT(api->types, compare_types);
  if (!options.types_only)
    check_collisions(context, api, options.keep_going, options.established);
  list_skipped(context);
  return context->errors > errors ? NULL : api;
}
