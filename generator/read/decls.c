#include "read/decls.h"

Operator *add_operator(Context *context, Decls *decls, const Schema *schema) {
  const Operator *earlier = map_get(&decls->by_name, schema->name);
  if (earlier) {
    error_at(context, schema->where, "operator '%s' is declared twice", schema->name);
    note_at(context, earlier->schema->where, "it was first declared here");
    return NULL;
  }
  Operator *op = NEW(context->arena, Operator);
  op->schema = schema;
  map_put(context->arena, &decls->by_name, schema->name, op);
  PUSH(context->arena, decls->operators, op);
  return op;
}

const Schema *parse_operator(Context *context, const char *source, Location where) {
  context->forgiving = context->keep_going;
  const Schema *schema = parse_schema(context, source, where);
  context->forgiving = false;
  size_t length = strcspn(source, "(\n");
  if (!schema && context->keep_going)
    PUSH(context->arena, context->skipped,
         copy_bytes(context->arena, source, length < LONGEST_NAME ? length : LONGEST_NAME));
  return schema;
}

Operator *declare_operator(Context *context, Decls *decls, const char *source, Location where) {
  const Schema *schema = parse_operator(context, source, where);
  return schema ? add_operator(context, decls, schema) : NULL;
}

Enumeration *add_enumeration(Arena *arena, Decls *decls, const char *name) {
  EACH (enumeration, decls->enums)
    if (same(enumeration->name, name))
      return enumeration;
  PUSH(arena, decls->enums, (Enumeration){.name = name});
  return &decls->enums.items[decls->enums.count - 1];
}

static int compare_operators(const void *a, const void *b) {
  return strcmp((*(Operator *const *)a)->schema->name, (*(Operator *const *)b)->schema->name);
}

static int compare_enumerations(const void *a, const void *b) {
  return strcmp(((const Enumeration *)a)->name, ((const Enumeration *)b)->name);
}

static int compare_enumerators(const void *a, const void *b) {
  return ((const Enumerator *)a)->value - ((const Enumerator *)b)->value;
}

void sort_decls(Decls *decls) {
  SORT(decls->operators, compare_operators);
  EACH (op, decls->operators) {
    sort_unique(&(*op)->tags);
    sort_unique(&(*op)->backends);
  }
  SORT(decls->enums, compare_enumerations);
  EACH (enumeration, decls->enums)
    SORT(enumeration->members, compare_enumerators);
  sort_unique(&decls->queries);
  sort_unique(&decls->predicates);
}

static void copy_yaml_facts(Operator *to, const Operator *from) {
  to->tags = from->tags;
  to->backends = from->backends;
  to->module = from->module;
}

static void describe(Text *text, Strings names, const char *difference) {
  if (names.count)
    text_printf(text, "\n  %zu %s, such as %s", names.count, difference, names.items[0]);
}

bool merge_sources(Context *context, Decls *headers, const Decls *yaml, const char *yaml_path) {
  Strings only_yaml = {0}, only_headers = {0}, unequal = {0};
  EACH (each, yaml->operators) {
    const Operator *op = *each;
    Operator *declared = map_get(&headers->by_name, op->schema->name);
    if (op->schema->space)
      declared = add_operator(context, headers, op->schema);
    // A derived operator is our reading of `autogen`, and the headers have libtorch's own.
    if (!op->derived && !declared)
      PUSH(context->arena, only_yaml, op->schema->name);
    else if (!op->derived && !same(declared->schema->text, op->schema->text))
      PUSH(context->arena, unequal, op->schema->name);
    else if (declared)
      copy_yaml_facts(declared, op);
  }
  EACH (op, headers->operators)
    if (!map_get(&yaml->by_name, (*op)->schema->name))
      PUSH(context->arena, only_headers, (*op)->schema->name);

  Text differences = {.arena = context->arena};
  describe(&differences, only_yaml, "only in the YAML");
  describe(&differences, only_headers, "only in the headers");
  describe(&differences, unequal, "with another schema");
  if (differences.length)
    error_at(context, IN_FILE(yaml_path),
             "this YAML is %sfrom a different release than the headers of libtorch %s. Operators:%s"
             "\n  Give the YAML of that release, or leave it out: the headers are enough.",
             only_yaml.count || unequal.count ? "" : "truncated, or ", headers->version,
             text_string(&differences));
  headers->has_yaml = true;
  sort_decls(headers);
  return !differences.length;
}

bool is_extension(const Decls *decls) {
  EACH (op, decls->operators)
    if (!(*op)->schema->space)
      return false;
  return true;
}

void add_extension(Context *context, Decls *decls, const Decls *extension) {
  EACH (op, extension->operators) {
    Operator *added = add_operator(context, decls, (*op)->schema);
    if (added)
      copy_yaml_facts(added, *op);
  }
  sort_decls(decls);
}
