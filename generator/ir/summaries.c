#include "ir/summaries.h"

#include "ir/tables.h"

typedef struct {
  const char *doc, *link;
  Strings python_names;
} Row;

typedef struct {
  Context *context;
  Arena *arena;
  const char *manual;
  Pairs pages;
  Map operators, runtime; // of rows
  Map modules;            // Python's, for the classes of each namespace
} Summaries;

static const char *text_of(Context *context, const Node *node, const char *what) {
  const char *text = node_text(context, node, what);
  return text ? text : "";
}

static const char *link_to(const Summaries *table, const char *name) {
  EACH (page, table->pages)
    if (starts_with(name, page->key->text))
      return format(table->arena, "%s%s#%s", table->manual,
                    text_of(table->context, page->value, "a page"), name);
  return format(table->arena, "%sgenerated/%s.html", table->manual, name);
}

static Row *new_row(const Summaries *table, const Node *names) {
  Row *row = NEW(table->arena, Row);
  Nodes nodes = node_texts(table->context, names, "Python's names");
  EACH (name, nodes)
    PUSH(table->arena, row->python_names, (*name)->text);
  row->link = nodes.count ? link_to(table, nodes.items[0]->text) : NULL;
  return row;
}

static void load_operator(Summaries *table, const Pair *pair) {
  Context *context = table->context;
  const Node *page = node_get(pair->value, "page");
  refuse_unknown_keys(context, pair->value, "doc python page");
  Row *row = new_row(table, node_get(pair->value, "python"));
  row->doc = node_text(context, node_get(pair->value, "doc"), "'doc'");
  if (!row->doc)
    error_at(context, pair->key->where, "the row '%s' has no 'doc'", pair->key->text);
  if (page && !node_flag(context, page, "'page'"))
    row->link = NULL;
  map_put(table->arena, &table->operators, pair->key->text, row);
}

// A sentence alone keeps the names and the link of the row that it replaces.
static void load_own_operator(Summaries *table, const Pair *pair) {
  if (pair->value->kind != NODE_TEXT) {
    load_operator(table, pair);
    return;
  }
  const Row *known = map_get(&table->operators, pair->key->text);
  Row *row = NEW(table->arena, Row);
  *row = known ? *known : (Row){0};
  row->doc = pair->value->text;
  map_put(table->arena, &table->operators, pair->key->text, row);
}

static Summaries load_summaries(Context *context, const Node *own) {
  const Node *root = read_yaml(context, table_path(context, "summaries.yaml"));
  refuse_unknown_keys(context, root, "manual pages modules operators runtime");
  Summaries table = {context, context->arena,
                     .manual = text_of(context, node_get(root, "manual"), "'manual'"),
                     .pages = node_pairs(context, node_get(root, "pages"), "'pages'")};
  Pairs rows = node_pairs(context, node_get(root, "modules"), "'modules'");
  EACH (row, rows)
    map_put(table.arena, &table.modules, row->key->text, text_of(context, row->value, "a module"));
  rows = node_pairs(context, node_get(root, "operators"), "'operators'");
  EACH (row, rows)
    load_operator(&table, row);
  rows = node_pairs(context, own, "'summaries'");
  EACH (row, rows)
    load_own_operator(&table, row);
  rows = node_pairs(context, node_get(root, "runtime"), "'runtime'");
  EACH (row, rows)
    map_put(table.arena, &table.runtime, row->key->text, new_row(&table, row->value));
  return table;
}

static const char *name_by_rule(const Summaries *table, const Function *function) {
  static const char initialiser[] = "nn.init_";
  const char *name = function->schema->name, *space = function->home.space;
  const char *module = space ? map_get(&table->modules, space) : NULL;
  if (module && function->class_name)
    return format(table->arena, "%s.%s", module, function->class_name);
  if (module && same(space, "functional"))
    return format(table->arena, "%s.%s", module, function->short_name);
  if (module && starts_with(name, initialiser))
    return format(table->arena, "%s.init.%s_", module, name + strlen(initialiser));
  return NULL;
}

const char *summary_key(Arena *arena, const Schema *schema) {
  const char *base = plain_base(arena, schema);
  return schema->space ? format(arena, "%s::%s", schema->space, base) : base;
}

static const Row *find_row(const Summaries *table, const Function *function) {
  if (is_operator(function))
    return map_get(&table->operators, summary_key(table->arena, function->schema));
  const Row *listed = map_get(&table->runtime, function->schema->name);
  const char *name = listed ? NULL : name_by_rule(table, function);
  if (!name)
    return listed;
  Row *row = NEW(table->arena, Row);
  PUSH(table->arena, row->python_names, name);
  row->link = link_to(table, name);
  return row;
}

static void describe_enums(Context *context, Api *api) {
  const Node *table = read_yaml(context, table_path(context, "enums.yaml"));
  EACH (each, api->enums) {
    const Node *row = node_get(table, (*each)->name), *members = node_get(row, "members");
    refuse_unknown_keys(context, row, "doc members");
    (*each)->summary = node_text(context, node_get(row, "doc"), "'doc'");
    EACH (member, (*each)->members)
      member->summary = node_text(context, node_get(members, member->name), "a sentence");
  }
}

void add_summaries(Context *context, Api *api, const Node *own) {
  describe_enums(context, api);
  const Summaries table = load_summaries(context, own);
  const Functions lists[] = {api->operators, api->runtime, api->namespaced};
  for (size_t i = 0; i < COUNT(lists); i++)
    EACH (function, lists[i]) {
      const Row *row = find_row(&table, *function);
      (*function)->summary = row && row->doc ? row->doc : (*function)->doc;
      if (row) {
        (*function)->link = row->link;
        (*function)->python_names = row->python_names;
      }
    }
}
