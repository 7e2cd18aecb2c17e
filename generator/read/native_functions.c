#include "read/native_functions.h"

#include "read/autogen.h"
#include "read/variant.h"
#include "read/yaml.h"

// The last rows tell PyTorch's build how to compile a kernel, and mean nothing to a binding.
static const char KNOWN_KEYS[] =
    "func autogen dispatch python_module structured_delegate tags "
    "category_override cpp_no_default_args device_check device_guard manual_cpp_binding "
    "manual_kernel_registration precomputed structured structured_inherits ufunc_inner_loop "
    "use_const_ref_for_mutable_tensors variants";

// The tags that a derived variant shares with its source.
static const char INHERITED_TAGS[] = "nondeterministic_seeded view_copy";

typedef struct {
  Operator *op;
  const Node *node;
} Entry;

typedef struct {
  Context *context;
  Decls *decls;
  Strings known_keys;
  VECTOR(Entry) entries;
  // By variant group.
  Map sources;  // the operator that its missing variants are derived from
  Map deriving; // set if PyTorch's build honours its `autogen`
} Reader;

static void add_words(Reader *reader, Strings *words, const Node *node, const char *what) {
  Nodes texts = node_texts(reader->context, node, what);
  EACH (text, texts) {
    Strings pieces = split(reader->context->arena, (*text)->text, ", \n");
    EACH (piece, pieces)
      if (is_identifier(*piece))
        PUSH(reader->context->arena, *words, *piece);
      else
        error_at(reader->context, (*text)->where, "%s holds '%s', which is no name", what, *piece);
  }
}

static void warn_of_unknown_keys(Reader *reader, const Node *entry) {
  EACH (pair, entry->pairs)
    if (!contains(reader->known_keys, pair->key->text)) {
      warning_at(reader->context, pair->key->where, "ignoring the unknown key '%s'%s",
                 pair->key->text,
                 near_miss(reader->context->arena, pair->key->text, reader->known_keys));
      PUSH(reader->context->arena, reader->known_keys, pair->key->text); // once is enough
    }
}

// An operator that is only written in terms of others needs no variants, unless it is `core`.
static bool gets_variants(const Operator *op, const Node *entry) {
  bool has_kernels = op->backends.count || node_get(entry, "structured_delegate") ||
                     node_get(entry, "ufunc_inner_loop");
  return (has_kernels && !contains(op->backends, "CompositeImplicitAutograd")) ||
         contains(op->tags, "core") || op->schema->space;
}

static void join_group(Reader *reader, Operator *op, const Node *entry) {
  static const int preference[VARIANT_COUNT] = {
      [VARIANT_OUT] = 1, [VARIANT_IN_PLACE] = 2, [VARIANT_MUTABLE] = 3};
  const char *group = variant_group(reader->context->arena, op->schema);
  const Operator *rival = map_get(&reader->sources, group);
  if (!rival || preference[variant_of(op->schema)] > preference[variant_of(rival->schema)])
    map_put(reader->context->arena, &reader->sources, group, op);
  if (gets_variants(op, entry))
    map_put(reader->context->arena, &reader->deriving, group, op);
}

static void read_entry(Reader *reader, const Node *entry) {
  Context *context = reader->context;
  const Node *func = node_get(entry, "func");
  if (!func || func->kind != NODE_TEXT) {
    error_at(context, entry->where, "expected an entry with a schema: '- func: name(...) -> ...'");
    return;
  }
  warn_of_unknown_keys(reader, entry);
  Operator *op = declare_operator(context, reader->decls, func->text, func->where);
  if (!op)
    return;
  add_words(reader, &op->tags, node_get(entry, "tags"), "'tags'");
  Pairs kernels = node_pairs(context, node_get(entry, "dispatch"), "'dispatch'");
  EACH (kernel, kernels)
    add_words(reader, &op->backends, kernel->key, "'dispatch'");
  Strings modules = {0};
  add_words(reader, &modules, node_get(entry, "python_module"), "'python_module'");
  op->module = modules.count ? modules.items[0] : NULL;
  join_group(reader, op, entry);
  PUSH(context->arena, reader->entries, ((Entry){op, entry}));
}

static void inherit_backends(Reader *reader, Entry entry) {
  const char *name = node_text(reader->context, node_get(entry.node, "structured_delegate"),
                               "'structured_delegate'");
  const Operator *delegate = name ? map_get(&reader->decls->by_name, name) : NULL;
  if (delegate && delegate != entry.op)
    EACH (backend, delegate->backends)
      PUSH(reader->context->arena, entry.op->backends, *backend);
}

static void derive(Reader *reader, const Operator *declaring, const char *name, Location where) {
  Arena *arena = reader->context->arena;
  const char *group = variant_group(arena, declaring->schema);
  if (!map_get(&reader->deriving, group))
    return;
  const Operator *source = map_get(&reader->sources, group);
  const char *space = declaring->schema->space;
  if (space && !strstr(name, "::"))
    name = format(arena, "%s::%s", space, name);
  const Operator *earlier = map_get(&reader->decls->by_name, name);
  if (earlier && earlier->derived)
    return; // two variants may both ask for the third
  const Schema *draft = derive_variant(arena, source->schema, name);
  if (!draft) {
    error_at(reader->context, where, "'%s' is neither the functional nor the out variant of '%s'",
             name, source->schema->name);
    return;
  }
  // Parsing holds a derived schema to the same rules as a written one.
  Operator *op =
      declare_operator(reader->context, reader->decls, draft->text, source->schema->where);
  if (!op)
    return;
  op->derived = true;
  PUSH(arena, op->tags, "generated");
  Strings inherited = split(arena, INHERITED_TAGS, " ");
  EACH (tag, source->tags)
    if (contains(inherited, *tag))
      PUSH(arena, op->tags, *tag);
}

static void expand_autogen(Reader *reader, Entry entry) {
  Nodes texts = node_texts(reader->context, node_get(entry.node, "autogen"), "'autogen'");
  EACH (text, texts) {
    Strings names = split(reader->context->arena, (*text)->text, ", \n");
    EACH (name, names)
      derive(reader, entry.op, *name, (*text)->where);
  }
}

Decls *read_native_functions(Context *context, const char *path) {
  Reader reader = {.context = context,
                   .decls = NEW(context->arena, Decls),
                   .known_keys = split(context->arena, KNOWN_KEYS, " ")};
  reader.decls->has_yaml = true;
  const Node *root = read_yaml(context, path);
  if (!root)
    return reader.decls;
  if (root->kind == NODE_NULL || (root->kind == NODE_LIST && !root->items.count))
    error_at(context, root->where, "the file is empty: it declares no operator");
  else if (root->kind != NODE_LIST)
    error_at(context, root->where,
             "this is not a native_functions.yaml: expected a list of '- func:' entries");
  EACH (entry, root->items)
    read_entry(&reader, *entry);
  EACH (entry, reader.entries) {
    inherit_backends(&reader, *entry);
    expand_autogen(&reader, *entry);
  }
  sort_decls(reader.decls);
  return reader.decls;
}
