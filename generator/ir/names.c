#include "ir/names.h"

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

const char *short_name(const Namer *namer, const Schema *schema) {
  Arena *arena = namer->arena;
  bool private = is_private(schema);
  const char *name = map_get(&namer->tables->short_names, schema->name);
  if (name)
    return name;
  name = implied_name(namer, schema);
  if (name && !map_get(&namer->written, name_key(arena, private, name)))
    return name;

  const char *words = format(arena, "%s_%s", family_name(arena, schema), schema->overload);
  const char *mark =
      variant_of(schema) == VARIANT_IN_PLACE || marked_in_place(schema->base) ? "in_place" : "";
  name = snake_case(arena, format(arena, "%s_%s", words, mark));
  // A newcomer yields to the table. `default` is PyTorch's word for the unnamed overload.
  if (map_get(&namer->implied, name_key(arena, private, name)))
    name = snake_case(arena, format(arena, "%s_default_%s", words, mark));
  return name;
}

static void claim(Context *context, Map *owners, const Function *function) {
  const char *key =
      name_key(context->arena, function->visibility == VISIBILITY_PRIVATE, function->short_name);
  const Function *rival = map_put(context->arena, owners, key, function);
  if (!rival)
    return;
  error_at(context, function->schema->where,
           "the name '%s' of operator '%s' collides with that of %s '%s'; give it another under "
           "'names' in atenbind.yaml",
           function->short_name, function->schema->name,
           rival->origin <= ORIGIN_EXTENSION ? "operator" : "the runtime's function",
           rival->schema->name);
  if (rival->schema->where.file)
    note_at(context, rival->schema->where, "'%s' is declared here", rival->schema->name);
}

void check_collisions(Context *context, const Api *api) {
  Map owners = {0};
  EACH (function, api->runtime)
    claim(context, &owners, *function);
  EACH (function, api->operators)
    claim(context, &owners, *function);
}
