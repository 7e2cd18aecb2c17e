#include "ir/tables.h"

#include "base/files.h"

const char *table_path(Context *context, const char *name) {
  return path_join(context->arena, context->data,
                   format(context->arena, "libtorch-decls/%s", name));
}

static Pairs fill(Context *context, Map *map, const Node *node, const char *what) {
  Pairs rows = node_pairs(context, node, what);
  EACH (row, rows) {
    const char *value = node_text(context, row->value, "the value");
    map_put(context->arena, map, row->key->text, value ? value : "");
  }
  return rows;
}

static void load_types(Context *context, Tables *tables) {
  tables->types_path = table_path(context, "types.yaml");
  const Node *root = read_yaml(context, tables->types_path);
  Pairs types = fill(context, &tables->kinds, node_get(root, "types"), "'types'");
  EACH (type, types)
    PUSH(context->arena, tables->type_names, type->key->text);
  fill(context, &tables->enum_arguments, node_get(root, "enum_arguments"), "'enum_arguments'");
  fill(context, &tables->words, node_get(root, "words"), "'words'");
  fill(context, &tables->member_names, node_get(root, "member_names"), "'member_names'");
  fill(context, &tables->member_prefixes, node_get(root, "member_prefixes"), "'member_prefixes'");
}

static void load_names(Context *context, Tables *tables, const Node *root) {
  Pairs rows = fill(context, &tables->short_names, root, "the short names");
  EACH (row, rows) {
    const char *name = map_get(&tables->short_names, row->key->text);
    if (!is_identifier(name) || !is_lower(*name) || !same(name, snake_case(context->arena, name)))
      error_at(context, row->value->where,
               "the short name of '%s' must be lower-case words joined by '_', not '%s'",
               row->key->text, name);
    PUSH(context->arena, tables->short_name_rows, *row);
  }
}

Tables *load_tables(Context *context, const Node *extra_names) {
  Tables *tables = NEW(context->arena, Tables);
  load_types(context, tables);
  load_names(context, tables, read_yaml(context, table_path(context, "names.yaml")));
  load_names(context, tables, extra_names);
  Nodes shared = node_texts(context, read_yaml(context, table_path(context, "shared_names.yaml")),
                            "the shared names");
  EACH (name, shared)
    map_put(context->arena, &tables->shared_names, (*name)->text, *name);
  fill(context, &tables->second_names, read_yaml(context, table_path(context, "second_names.yaml")),
       "the second names");
  load_runtime(context, tables);
  return tables;
}

static void add_question(Context *context, Tables *tables, const char *source, RuntimeEntry entry) {
  entry.fallback = true;
  if (!(entry.declaration.schema = parse_schema(context, source, NOWHERE)))
    return;
  entry.short_name = entry.declaration.schema->name;
  PUSH(context->arena, tables->runtime, entry);
}

void add_header_functions(Context *context, Tables *tables, const Decls *decls) {
  Arena *arena = context->arena;
  EACH (query, decls->queries) {
    const char *feature = *query + strlen("has");
    add_question(
        context, tables, format(arena, "has_%s() -> bool", lower_case(arena, feature)),
        (RuntimeEntry){.origin = ORIGIN_QUERY,
                       .kernel = *query,
                       .doc = format(arena, "tells whether libtorch can use %s.", feature)});
  }
  EACH (predicate, decls->predicates)
    add_question(context, tables, format(arena, "%s(Tensor self) -> bool", *predicate),
                 (RuntimeEntry){.origin = ORIGIN_PREDICATE,
                                .kernel = *predicate,
                                .doc = format(arena, "is libtorch's Tensor::%s.", *predicate)});
}
