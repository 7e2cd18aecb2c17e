// Reads the declarations of all that is no operator. runtime.yaml describes their format.
#include "base/files.h"
#include "ir/tables.h"

typedef struct {
  Context *context;
  Tables *tables;
  Home home;
} Loader;

static const char *text_at(Loader *loader, const Node *node, const char *key) {
  return node_text(loader->context, node_get(node, key),
                   format(loader->context->arena, "'%s'", key));
}

static bool flag_at(Loader *loader, const Node *node, const char *key) {
  return node_flag(loader->context, node_get(node, key),
                   format(loader->context->arena, "'%s'", key));
}

static Strings texts_at(Loader *loader, const Node *node, const char *key) {
  Nodes nodes =
      node_texts(loader->context, node_get(node, key), format(loader->context->arena, "'%s'", key));
  Strings texts = {0};
  EACH (each, nodes)
    PUSH(loader->context->arena, texts, (*each)->text);
  return texts;
}

// The name of one of `groups`, or `otherwise` if the key is absent.
static const char *group_at(Loader *loader, const Node *node, const char *key, Groups groups,
                            const char *otherwise) {
  const char *name = text_at(loader, node, key);
  EACH (group, groups)
    if (name && same(group->name, name))
      return name;
  if (name)
    error_at(loader->context, node_get(node, key)->where,
             "the %s '%s' is not declared in runtime.yaml", key, name);
  return otherwise;
}

static Home home_at(Loader *loader, const Node *node) {
  const char *header = text_at(loader, node, "header");
  Home outer = loader->home;
  return (Home){.space =
                    group_at(loader, node, "namespace", loader->tables->namespaces, outer.space),
                .part = group_at(loader, node, "part", loader->tables->parts, outer.part),
                .header = header ? header : outer.header};
}

// `entry` has what the function's place in the file says about it.
static void load_function(Loader *loader, const Node *node, RuntimeEntry entry, bool is_class,
                          RuntimeEntries *list) {
  Context *context = loader->context;
  Arena *arena = context->arena;
  refuse_unknown_keys(context, node,
                      "func doc method property internal fallback tags part header kernel "
                      "short_name non_escaping subtype alias same_type");
  const char *source = text_at(loader, node, "func");
  Schema *schema = parse_schema(context, source ? source : "",
                                source ? node_get(node, "func")->where : node->where);
  if (!schema)
    return;
  entry.origin = ORIGIN_RUNTIME;
  entry.home = home_at(loader, node);
  entry.doc = text_at(loader, node, "doc");
  entry.method = text_at(loader, node, "method");
  if (entry.role == ROLE_METHOD) {
    entry.method = entry.method ? entry.method : schema->base;
    schema->base = format(arena, "%s_%s", snake_case(arena, entry.owner), schema->base);
  }
  if (is_class && schema->results.count == 1) {
    entry.class_name = schema->base;
    entry.owner = schema->results.items[0].type.base;
  }
  const char *short_name = text_at(loader, node, "short_name");
  const char *kernel = text_at(loader, node, "kernel");
  entry.short_name = short_name ? short_name : snake_case(arena, schema->base);
  entry.kernel = kernel ? kernel : entry.short_name;
  if (entry.home.space && list != &loader->tables->callbacks)
    schema->base = format(arena, "%s.%s", entry.home.space, schema->base);
  print_schema(arena, schema);
  entry.declaration = (Operator){schema, .tags = texts_at(loader, node, "tags")};
  entry.subtype = text_at(loader, node, "subtype");
  entry.alias = text_at(loader, node, "alias");
  entry.same_type = text_at(loader, node, "same_type");
  entry.property = flag_at(loader, node, "property");
  entry.internal = flag_at(loader, node, "internal");
  entry.fallback = flag_at(loader, node, "fallback");
  entry.non_escaping = flag_at(loader, node, "non_escaping");
  PUSH(arena, *list, entry);
}

static void load_functions(Loader *loader, const Node *parent, const char *key,
                           RuntimeEntry entry) {
  const Node *list = node_get(parent, key);
  Tables *tables = loader->tables;
  if (list && list->kind != NODE_LIST)
    error_at(loader->context, list->where, "'%s' must be a list", key);
  else if (list)
    EACH (node, list->items)
      load_function(loader, *node, entry, same(key, "classes"),
                    same(key, "callbacks") ? &tables->callbacks : &tables->runtime);
}

// An object that is known already gains the methods.
static void load_object(Loader *loader, const char *name, const Node *node) {
  Arena *arena = loader->context->arena;
  Tables *tables = loader->tables;
  refuse_unknown_keys(loader->context, node, "doc constructors methods subtypes");
  Object *object = NULL;
  EACH (known, tables->objects)
    if (same((*known)->name, name))
      object = *known;
  if (!object) {
    object = NEW(arena, Object);
    *object = (Object){name, .home = loader->home};
    PUSH(arena, tables->objects, object);
    PUSH(arena, tables->type_names, name);
  }
  object->doc = object->doc ? object->doc : text_at(loader, node, "doc");
  Pairs subtypes = node_pairs(loader->context, node_get(node, "subtypes"), "'subtypes'");
  EACH (row, subtypes)
    PUSH(arena, object->subtypes,
         ((Subtype){row->key->text, node_text(loader->context, row->value, "a sentence")}));
  load_functions(loader, node, "constructors",
                 (RuntimeEntry){.role = ROLE_CONSTRUCTOR, .owner = name});
  load_functions(loader, node, "methods", (RuntimeEntry){.role = ROLE_METHOD, .owner = name});
}

static void load_groups(Loader *loader, const Node *node, Groups *groups) {
  Pairs rows = node_pairs(loader->context, node, "the groups");
  EACH (row, rows) {
    refuse_unknown_keys(loader->context, row->value, "doc needs");
    Group group = {row->key->text, text_at(loader, row->value, "doc"),
                   texts_at(loader, row->value, "needs")};
    PUSH(loader->context->arena, *groups, group);
  }
}

static void load_file(Context *context, Tables *tables, const char *path) {
  const Node *root = read_yaml(context, path);
  refuse_unknown_keys(context, root,
                      "namespaces parts namespace part header enums callbacks objects "
                      "classes functions");
  Loader loader = {context, tables, {0}};
  load_groups(&loader, node_get(root, "namespaces"), &tables->namespaces);
  load_groups(&loader, node_get(root, "parts"), &tables->parts);
  loader.home = home_at(&loader, root);
  Pairs enums = node_pairs(context, node_get(root, "enums"), "'enums'");
  EACH (row, enums) {
    RuntimeEnum declared = {{.name = row->key->text}, loader.home};
    Nodes members = node_texts(context, row->value, "an enum");
    for (size_t i = 0; i < members.count; i++)
      PUSH(context->arena, declared.members.members,
           ((Enumerator){members.items[i]->text, (int)i}));
    PUSH(context->arena, tables->enums, declared);
  }
  load_functions(&loader, root, "callbacks", (RuntimeEntry){0});
  Pairs objects = node_pairs(context, node_get(root, "objects"), "'objects'");
  EACH (row, objects)
    load_object(&loader, row->key->text, row->value);
  load_functions(&loader, root, "classes", (RuntimeEntry){.role = ROLE_CONSTRUCTOR});
  load_functions(&loader, root, "functions", (RuntimeEntry){0});
}

static int number_of(Context *context, const Node *node) {
  const char *text = node_text(context, node, "a number");
  return text ? (int)strtol(text, NULL, 10) : 0;
}

static Constants constants_at(Context *context, const Node *root, const char *key) {
  Constants constants = {0};
  Pairs rows = node_pairs(context, node_get(root, key), "the constants");
  EACH (row, rows)
    PUSH(context->arena, constants, ((Enumerator){row->key->text, number_of(context, row->value)}));
  return constants;
}

void load_runtime(Context *context, Tables *tables) {
  Arena *arena = context->arena;
  EACH (name, tables->type_names)
    if (same(map_get(&tables->kinds, *name), KIND_NAMES[KIND_OBJECT])) {
      Object *object = NEW(arena, Object);
      object->name = *name;
      PUSH(arena, tables->objects, object);
    }
  load_file(context, tables, table_path(context, "runtime.yaml"));
  const char *folder = table_path(context, "runtime");
  Strings names = list_folder(arena, folder);
  EACH (name, names)
    if (ends_with(*name, ".yaml"))
      load_file(context, tables, path_join(arena, folder, *name));
  const Node *abi = read_yaml(context, table_path(context, "abi.yaml"));
  tables->abi =
      (Abi){number_of(context, node_get(abi, "version")), constants_at(context, abi, "tags"),
            constants_at(context, abi, "flags"), constants_at(context, abi, "object_kinds")};
}
