#include "read/autogen.h"

#include "read/variant.h"

static Argument unannotated(Argument argument) {
  argument.type.annotation = NULL;
  return argument;
}

static Schema *start(Arena *arena, const Schema *source, const char *base, const char *overload) {
  Schema *schema = NEW(arena, Schema);
  *schema =
      (Schema){.space = source->space, .base = base, .overload = overload, .where = source->where};
  return schema;
}

static bool uses_annotation(Arguments arguments, const char *annotation) {
  EACH (argument, arguments)
    if (argument->type.annotation && argument->type.annotation[0] == annotation[0])
      return true;
  return false;
}

// What the source writes to its arguments, this returns.
static Schema *functional_variant(Arena *arena, const Schema *source, const char *base) {
  bool is_mutable = variant_of(source) == VARIANT_MUTABLE;
  Schema *schema = start(arena, source, is_mutable ? format(arena, "%s_functional", base) : base,
                         source->overload);
  EACH (result, source->results)
    PUSH(arena, schema->results, unannotated(*result));
  for (size_t i = 0; i < source->arguments.count; i++) {
    const Argument *argument = &source->arguments.items[i];
    if (!is_out_argument(argument) && !is_tensor_option(source->arguments, i))
      PUSH(arena, schema->arguments, unannotated(*argument));
    if (is_written(argument->type) &&
        !uses_annotation(source->results, argument->type.annotation)) {
      Argument result = {.type = argument->type, .name = format(arena, "%s_out", argument->name)};
      PUSH(arena, schema->results, unannotated(result));
    }
  }
  return schema;
}

static void move_self_to_out(Arena *arena, const Schema *source, Schema *schema) {
  Argument out = {0};
  EACH (argument, source->arguments) {
    bool is_self = same(argument->name, "self");
    PUSH(arena, schema->arguments, is_self ? unannotated(*argument) : *argument);
    if (is_self)
      out = (Argument){.type = argument->type, .name = "out", .keyword_only = true};
  }
  if (out.name)
    PUSH(arena, schema->arguments, out);
  schema->results = source->results;
}

static void move_results_to_out(Arena *arena, const Schema *source, Schema *schema) {
  for (size_t i = 0; i < source->arguments.count; i++)
    if (!is_tensor_option(source->arguments, i))
      PUSH(arena, schema->arguments, source->arguments.items[i]);
  bool only_tensors = true;
  EACH (result, source->results)
    only_tensors = only_tensors && same(result->type.base, "Tensor") && !*result->type.suffix;

  char letter[] = "a!";
  for (size_t i = 0; i < source->results.count; i++) {
    Argument result = source->results.items[i];
    while (letter[0] < 'z' && uses_annotation(schema->arguments, letter))
      letter[0]++;
    if (!same(result.type.base, "Tensor")) {
      PUSH(arena, schema->results, result);
      continue;
    }
    result.type.annotation = format(arena, "%s", letter);
    const char *name = source->results.count == 1 ? "out" : format(arena, "out%zu", i);
    PUSH(arena, schema->arguments, ((Argument){result.type, name, .keyword_only = true}));
    if (only_tensors)
      PUSH(arena, schema->results, (Argument){.type = result.type});
  }
}

static Schema *out_variant(Arena *arena, const Schema *source, const char *base) {
  Schema *schema = start(arena, source, base,
                         *source->overload ? format(arena, "%s_out", source->overload) : "out");
  if (variant_of(source) == VARIANT_IN_PLACE)
    move_self_to_out(arena, source, schema);
  else
    move_results_to_out(arena, source, schema);
  return schema;
}

Schema *derive_variant(Arena *arena, const Schema *source, const char *name) {
  const char *base = plain_base(arena, source);
  Schema *candidates[] = {functional_variant(arena, source, base),
                          out_variant(arena, source, base)};
  for (size_t i = 0; i < COUNT(candidates); i++) {
    print_schema(arena, candidates[i]);
    if (same(candidates[i]->name, name))
      return candidates[i];
  }
  return NULL;
}
