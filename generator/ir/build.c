#include "ir/build.h"

#include "ir/abi.h"
#include "ir/deprecations.h"
#include "ir/effects.h"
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

struct Recipe {
  const Decls *decls;
  BuildOptions options;
};

static bool matches(const char *glob, const Schema *schema) {
  glob += starts_with(glob, "aten::") ? strlen("aten::") : 0;
  if (!strchr("*?[", *glob) && *glob != *schema->name)
    return false;
  char family[3 * LONGEST_NAME];
  size_t length = strcspn(schema->name, ".");
  memcpy(family, schema->name, length);
  family[length] = '\0';
  return matches_glob(glob, schema->name) || matches_glob(glob, family);
}

bool matches_any(Strings globs, const Schema *schema) {
  EACH (glob, globs)
    if (matches(*glob, schema))
      return true;
  return false;
}

static bool is_chosen(const BuildOptions *options, const Schema *schema) {
  return (!options->only.count || matches_any(options->only, schema)) &&
         !matches_any(options->exclude, schema);
}

static Function *refuse(Builder *builder, const Function *function, const Argument *argument,
                        const char *problem) {
  const Schema *schema = function->schema;
  Location where = schema->where;
  where.column += function->declaration->derived ? 0 : argument->offset;
  if (!is_chosen(&builder->options, schema))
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

static void check_globs(Builder *builder, const Decls *decls, Strings globs) {
  EACH (glob, globs) {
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

static void check_own_names(Context *context, const Decls *decls, const Node *names) {
  if (names)
    EACH (row, names->pairs)
      if (!map_get(&decls->by_name, row->key->text))
        warning_at(context, row->key->where, "this libtorch has no operator '%s' to name",
                   row->key->text);
}

static void check_own_summaries(Builder *builder, const Decls *decls) {
  const Node *summaries = builder->options.summaries;
  if (!summaries)
    return;
  Strings keys = {0};
  EACH (op, decls->operators)
    PUSH(builder->arena, keys, summary_key(builder->arena, (*op)->schema));
  EACH (row, summaries->pairs)
    if (!contains(keys, row->key->text))
      warning_at(builder->context, row->key->where,
                 "this libtorch has no family of operators '%s' to describe%s", row->key->text,
                 near_miss(builder->arena, row->key->text, keys));
}

// A type comes after those that it refers to.
static int compare_types(const void *left, const void *right) {
  const Type *a = *(Type *const *)left, *b = *(Type *const *)right;
  return a->depth != b->depth ? a->depth - b->depth : strcmp(a->key, b->key);
}

Api *build_api(Context *context, const Decls *decls, BuildOptions options) {
  int errors = context->errors;
  Api *api = NEW(context->arena, Api);
  struct Recipe *recipe = NEW(context->arena, struct Recipe);
  *recipe = (struct Recipe){decls, options};
  *api = (Api){decls->version, .recipe = recipe};
  Tables *tables = load_tables(context, options.names);
  add_header_functions(context, tables, decls);
  if (context->errors > errors)
    return NULL;

  Builder builder = {context, context->arena, options,
                     .types = open_types(context->arena, tables, decls, api)};
  if (!options.one_of_two) {
    check_globs(&builder, decls, options.only);
    check_globs(&builder, decls, options.exclude);
    check_own_names(context, decls, options.names);
    check_own_summaries(&builder, decls);
  }
  Functions all = build_operators(&builder, decls);
  EACH (function, all)
    if (is_chosen(&options, (*function)->schema))
      PUSH(context->arena, api->operators, *function);
  link_operators(context->arena, api->operators);
  build_runtime(context, &builder.types, api);
  find_effects(context, api);
  add_deprecations(context, api);
  add_summaries(context, api, options.summaries);
  add_option_summaries(context, api);
  SORT(api->types, compare_types);
  if (!options.types_only)
    check_collisions(context, api, options.keep_going, options.established);
  list_skipped(context);
  return context->errors > errors ? NULL : api;
}

Api *rebuild_with_names(Context *context, const Api *api, const Node *names) {
  BuildOptions options = api->recipe->options;
  if (!options.one_of_two)
    check_own_names(context, api->recipe->decls, names);
  Node *both = NEW(context->arena, Node);
  both->kind = NODE_MAP;
  if (options.names)
    EACH (row, options.names->pairs)
      PUSH(context->arena, both->pairs, *row);
  EACH (row, names->pairs)
    PUSH(context->arena, both->pairs, *row);
  options.names = both;
  options.one_of_two = true; // the rest has been checked
  return build_api(context, api->recipe->decls, options);
}
