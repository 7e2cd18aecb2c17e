#include "ir/names.h"

#include "ir/links.h"

// Languages differ in how they join words, so names count as equal if their letters are.
static const char *name_key(Arena *arena, bool private, const char *name) {
  return format(arena, "%s%s", private ? "_" : "", letters_of(arena, name));
}

static bool starts_private(const char *name) {
  return name[0] == '_' && name[1] != '_';
}

bool is_private(const Schema *schema) {
  return starts_private(schema->base);
}

static bool marked_in_place(const char *base) {
  return ends_with(base, "_") && !is_dunder(base);
}

Namer open_namer(Arena *arena, const Tables *tables) {
  Namer namer = {.arena = arena, .tables = tables};
  EACH (row, tables->short_name_rows) {
    const char *key = row->key->text, *name = map_get(&tables->short_names, key);
    const char *base = strstr(key, "::") ? strstr(key, "::") + 2 : key;
    name = name_key(arena, starts_private(base), name);
    map_put(arena, &namer.written, name, key);
    map_put(arena, &namer.implied, name, key);
    map_put(arena, &namer.implied, format(arena, "%sinplace", name), key);
    map_put(arena, &namer.implied, format(arena, "%sout", name), key);
  }
  return namer;
}

const char *family_name(Arena *arena, const Schema *schema) {
  const char *base = is_dunder(schema->base) ? plain_base(arena, schema) : schema->base;
  return snake_case(arena, format(arena, "%s_%s_%s", schema->space ? schema->space : "",
                                  is_dunder(base) ? "op" : "", base));
}

// The table's name for `f.x`, passed on to `f_.x` and to `f.x_out`.
static const char *implied_name(const Namer *namer, const Schema *schema) {
  Arena *arena = namer->arena;
  Schema stem = {.space = schema->space, .base = schema->base, .overload = schema->overload};
  bool in_place = marked_in_place(stem.base);
  if (in_place)
    stem.base = without_suffix(arena, stem.base, "_");
  else if (same(stem.overload, "out"))
    stem.overload = "";
  else if (ends_with(stem.overload, "_out"))
    stem.overload = without_suffix(arena, stem.overload, "_out");
  else
    return NULL;
  print_schema(arena, &stem);
  const char *name = map_get(&namer->tables->short_names, stem.name);
  return name ? format(arena, "%s_%s", name, in_place ? "in_place" : "out") : NULL;
}

static const char *table_name(const Namer *namer, const Schema *schema) {
  const char *name = map_get(&namer->tables->short_names, schema->name);
  if (name)
    return name;
  name = implied_name(namer, schema);
  return name && !map_get(&namer->written, name_key(namer->arena, is_private(schema), name)) ? name
                                                                                             : NULL;
}

static const char *ruled_name(Arena *arena, const Schema *schema, const char *extra) {
  const char *mark =
      variant_of(schema) == VARIANT_IN_PLACE || marked_in_place(schema->base) ? "in_place" : "";
  return snake_case(arena, format(arena, "%s_%s_%s_%s", family_name(arena, schema),
                                  schema->overload, extra, mark));
}

// `default` is PyTorch's word for the unnamed overload.
const char *yielded_name(const Namer *namer, const Schema *schema) {
  return table_name(namer, schema) ? NULL : ruled_name(namer->arena, schema, "default");
}

const char *short_name(const Namer *namer, const Schema *schema) {
  const char *name = table_name(namer, schema);
  if (name)
    return name;
  name = ruled_name(namer->arena, schema, "");
  bool given_away = map_get(&namer->implied, name_key(namer->arena, is_private(schema), name));
  return given_away ? yielded_name(namer, schema) : name;
}

static const char *second_name(const Namer *namer, const Function *function) {
  const Schema *schema = function->schema;
  const char *name = map_get(&namer->tables->second_names, schema->name);
  if (name || !schema->space || !(name = map_get(&namer->tables->second_names, schema->space)))
    return name;
  Schema moved = *schema;
  moved.space = name;
  return ruled_name(namer->arena, &moved, "");
}

void give_second_names(const Namer *namer, Functions operators) {
  Arena *arena = namer->arena;
  Functions yielding = {0};
  EACH (function, operators)
    if (second_name(namer, *function) && !table_name(namer, (*function)->schema))
      PUSH(arena, yielding, *function);
  EACH (function, yielding) {
    const char *key = name_key(arena, is_private((*function)->schema), (*function)->short_name);
    bool is_taken = false;
    EACH (other, operators)
      is_taken = is_taken ||
                 (*other != *function && (*other)->short_name[0] == (*function)->short_name[0] &&
                  same(key, name_key(arena, is_private((*other)->schema), (*other)->short_name)));
    if (is_taken)
      (*function)->family = (*function)->short_name = (*function)->method_name =
          second_name(namer, *function);
  }
}

static int seniority(const Decls *established, const Function *function) {
  if (!is_operator(function))
    return 3;
  if (established && map_get(&established->by_name, function->schema->name))
    return 2;
  return function->origin == ORIGIN_OPERATOR;
}

const Function *junior(const Decls *established, const Function *a, const Function *b) {
  int lead = seniority(established, a) - seniority(established, b);
  if (!lead)
    lead = strcmp(b->schema->name, a->schema->name);
  return lead < 0 ? a : b;
}

static void report_collision(Context *context, const Function *function, const Function *rival) {
  error_at(context, function->schema->where,
           "%sthe name '%s' of operator '%s' collides with that of %s '%s'; give it another under "
           "'names' in atenbind.yaml",
           context->forgiving ? "skipping an operator: " : "", function->short_name,
           function->schema->name, is_operator(rival) ? "operator" : "the runtime's function",
           rival->schema->name);
  if (rival->schema->where.file)
    note_at(context, rival->schema->where, "'%s' is declared here", rival->schema->name);
}

void check_collisions(Context *context, Api *api, bool keep_going, const Decls *established) {
  Map owners = {0};
  const Functions lists[] = {api->runtime, api->operators};
  for (size_t i = 0; i < COUNT(lists); i++)
    EACH (function, lists[i]) {
      const char *key = name_key(context->arena, (*function)->visibility == VISIBILITY_PRIVATE,
                                 (*function)->short_name);
      const Function *rival = map_put(context->arena, &owners, key, *function);
      if (!rival)
        continue;
      const Function *loser = junior(established, *function, rival);
      const Function *winner = loser == rival ? *function : rival;
      map_put(context->arena, &owners, key, winner);
      context->forgiving = keep_going && is_operator(loser);
      report_collision(context, loser, winner);
      if (context->forgiving) {
        PUSH(context->arena, context->skipped, loser->schema->name);
        drop_operator(context->arena, api, loser);
      }
      context->forgiving = false;
    }
}
