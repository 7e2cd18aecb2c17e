#include "ir/option_summaries.h"

#include "ir/tables.h"

typedef struct {
  const char *glob, *sentence;
} Meaning;

typedef VECTOR(Meaning) Meanings;

static Meanings *load_meanings(Context *context, const Node *row) {
  Arena *arena = context->arena;
  Meanings *meanings = NEW(arena, Meanings);
  if (row->kind != NODE_MAP)
    PUSH(arena, *meanings, ((Meaning){"*", node_text(context, row, "a sentence")}));
  EACH (pair, row->pairs) {
    const char *sentence = node_text(context, pair->value, "a sentence");
    Strings globs = split(arena, pair->key->text, " ");
    EACH (glob, globs)
      PUSH(arena, *meanings, ((Meaning){*glob, sentence}));
  }
  return meanings;
}

static const char *sentence_for(const Meanings *meanings, const char *family) {
  // These also take the sentences of the operators that they are named after.
  const char *twin = starts_with(family, "functional.") ? strchr(family, '.') + 1 : family;
  if (meanings)
    EACH (meaning, *meanings)
      if (matches_glob(meaning->glob, family) || matches_glob(meaning->glob, twin))
        return meaning->sentence;
  return NULL;
}

// A choice for which libtorch has no enum.
static bool is_integer_mode(const Parameter *parameter) {
  return parameter->type->kind == KIND_INT && ends_with(parameter->name, "mode");
}

static void describe_options(Arena *arena, const Map *table, Function *function) {
  // In these, a familiar name may mean anything.
  if (function->origin == ORIGIN_EXTENSION || function->visibility != VISIBILITY_PUBLIC)
    return;
  const char *family =
      is_operator(function) ? plain_base(arena, function->schema) : function->schema->name;
  EACH (parameter, function->parameters)
    if (parameter->default_value || is_integer_mode(parameter))
      parameter->summary = sentence_for(map_get(table, parameter->name), family);
}

void add_option_summaries(Context *context, Api *api) {
  const Node *root = read_yaml(context, table_path(context, "options.yaml"));
  Pairs rows = node_pairs(context, root, "the options");
  Map table = {0};
  EACH (row, rows)
    map_put(context->arena, &table, row->key->text, load_meanings(context, row->value));
  const Functions lists[] = {api->operators, api->runtime, api->namespaced};
  for (size_t i = 0; i < COUNT(lists); i++)
    EACH (function, lists[i])
      describe_options(context->arena, &table, *function);
}
