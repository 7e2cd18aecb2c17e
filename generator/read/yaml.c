#include "read/yaml.h"

#include "base/files.h"
#include "base/map.h"

#include <yaml.h>

typedef struct {
  Context *context;
  const char *path;
  yaml_parser_t parser;
  yaml_event_t event;
  Map anchors;
  size_t nodes;
  bool failed;
} Reader;

static Location place(const Reader *reader, yaml_mark_t mark) {
  return (Location){reader->path, (int)mark.line + 1, (int)mark.column + 1};
}

static Node *fail(Reader *reader, Location where, const char *message) {
  error_at(reader->context, where, "%s", message);
  reader->failed = true;
  return NULL;
}

static bool advance(Reader *reader) {
  yaml_event_delete(&reader->event);
  if (reader->failed)
    return false;
  if (yaml_parser_parse(&reader->parser, &reader->event))
    return true;
  const yaml_parser_t *parser = &reader->parser;
  Arena *arena = reader->context->arena;
  const char *problem = parser->problem ? parser->problem : "out of memory";
  if (parser->error == YAML_READER_ERROR)
    fail(reader, IN_FILE(reader->path),
         format(arena, "this is not YAML text in UTF-8: %s at byte %zu", problem,
                parser->problem_offset));
  else if (parser->error == YAML_SCANNER_ERROR &&
           parser->problem_mark.index == parser->mark.index && parser->unread &&
           *parser->buffer.pointer == '\t')
    fail(reader, place(reader, parser->problem_mark),
         "invalid YAML: indent with spaces, not a tab");
  else
    fail(reader, place(reader, parser->problem_mark),
         format(arena, "invalid YAML: %s %s", problem, parser->context ? parser->context : ""));
  return false;
}

static Node *read_node(Reader *reader, int depth);

static void read_scalar(Reader *reader, Node *node) {
  const yaml_event_t *event = &reader->event;
  size_t length = event->data.scalar.length;
  const char *text =
      copy_bytes(reader->context->arena, (const char *)event->data.scalar.value, length);
  if (strlen(text) != length)
    fail(reader, node->where, "the text holds a NUL character");
  bool plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
  node->kind = plain && (!*text || same(text, "~") || same(text, "null")) ? NODE_NULL : NODE_TEXT;
  node->text = text;
  node->where.column += !plain;
}

static void read_list(Reader *reader, Node *node, int depth) {
  node->kind = NODE_LIST;
  while (advance(reader) && reader->event.type != YAML_SEQUENCE_END_EVENT) {
    const Node *item = read_node(reader, depth + 1);
    PUSH(reader->context->arena, node->items, item);
  }
}

static void read_map(Reader *reader, Node *node, int depth) {
  Arena *arena = reader->context->arena;
  node->kind = NODE_MAP;
  Map seen = {0};
  const Node *merged = NULL;
  while (advance(reader) && reader->event.type != YAML_MAPPING_END_EVENT) {
    Pair pair = {.key = read_node(reader, depth + 1)};
    if (!pair.key || !advance(reader) || !(pair.value = read_node(reader, depth + 1)))
      return;
    if (pair.key->kind != NODE_TEXT)
      fail(reader, pair.key->where, "a key must be text");
    else if (map_put(arena, &seen, pair.key->text, pair.key))
      error_at(reader->context, pair.key->where, "the key '%s' is given twice", pair.key->text);
    else if (same(pair.key->text, "<<") && pair.value->kind == NODE_MAP)
      merged = pair.value;
    else
      PUSH(arena, node->pairs, pair);
  }
  if (merged)
    EACH (pair, merged->pairs)
      if (!map_get(&seen, pair->key->text))
        PUSH(arena, node->pairs, *pair);
}

static Node *read_node(Reader *reader, int depth) {
  Arena *arena = reader->context->arena;
  const yaml_event_t *event = &reader->event;
  Location where = place(reader, event->start_mark);
  if (depth > DEEPEST_YAML)
    return fail(reader, where, format(arena, "nesting is over the limit of %d", DEEPEST_YAML));

  Node *named = NULL;
  if (event->type == YAML_ALIAS_EVENT &&
      !(named = map_get(&reader->anchors, (const char *)event->data.alias.anchor)))
    return fail(reader, where, "this alias names no finished anchor");
  size_t before = reader->nodes;
  reader->nodes += named ? named->weight : 1;
  if (reader->nodes > MOST_YAML_NODES)
    return fail(reader, where,
                format(arena, "with its aliases expanded, the file is over the limit of %d values",
                       MOST_YAML_NODES));
  if (named)
    return named;

  const yaml_char_t *anchor = event->type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                              : event->type == YAML_SEQUENCE_START_EVENT
                                  ? event->data.sequence_start.anchor
                                  : event->data.mapping_start.anchor;
  const char *label = anchor ? format(arena, "%s", (const char *)anchor) : NULL;
  Node *node = NEW(arena, Node);
  node->where = where;
  if (event->type == YAML_SCALAR_EVENT)
    read_scalar(reader, node);
  else if (event->type == YAML_SEQUENCE_START_EVENT)
    read_list(reader, node, depth);
  else
    read_map(reader, node, depth);
  node->weight = reader->nodes - before;
  if (label)
    map_put(arena, &reader->anchors, label, node);
  return reader->failed ? NULL : node;
}

// YAML takes neither of these for a space, and neither can be seen.
static void warn_of_false_spaces(Context *context, const char *path, const char *text) {
  Location where = {path, 1, 1};
  for (const char *at = text, *line = text, *indent_end = text + strspn(text, " "); *at; at++) {
    bool in_indent = at == indent_end;
    bool is_tab = *at == '\t' && in_indent && is_word(at[strspn(at, "\t ")]);
    if (is_tab || (starts_with(at, "\xC2\xA0") && (in_indent || strchr(":-", at[-1])))) {
      where.column = (int)(at - line) + 1;
      warning_at(context, where, "this is %s, where YAML needs plain spaces",
                 is_tab ? "a tab" : "a no-break space");
      return;
    }
    if (*at == '\n') {
      line = at + 1;
      indent_end = line + strspn(line, " ");
      where.line++;
    }
  }
}

const Node *read_yaml(Context *context, const char *path) {
  Bytes bytes = read_file(context, path);
  Reader reader = {.context = context, .path = path};
  if (!bytes.data || !yaml_parser_initialize(&reader.parser))
    return NULL;
  warn_of_false_spaces(context, path, bytes.data);
  yaml_parser_set_input_string(&reader.parser, (const unsigned char *)bytes.data, bytes.length);
  Node *root = NEW(context->arena, Node);
  root->where = IN_FILE(path);
  while (advance(&reader) && reader.event.type != YAML_STREAM_END_EVENT) {
    if (reader.event.type != YAML_DOCUMENT_START_EVENT || !advance(&reader))
      continue;
    Node *document = read_node(&reader, 1);
    if (!document || document->kind == NODE_NULL)
      continue;
    if (root->kind != NODE_NULL)
      fail(&reader, document->where, "a second YAML document starts here; one is expected");
    root = document;
  }
  yaml_event_delete(&reader.event);
  yaml_parser_delete(&reader.parser);
  return reader.failed ? NULL : root;
}

static bool is_kind(Context *context, const Node *node, NodeKind kind, const char *what) {
  static const char *const kinds[] = {"nothing", "text", "a list", "a map of keys"};
  if (!node || node->kind == NODE_NULL)
    return false;
  if (node->kind != kind)
    error_at(context, node->where, "%s must be %s, not %s", what, kinds[kind], kinds[node->kind]);
  return node->kind == kind;
}

const char *node_text(Context *context, const Node *node, const char *what) {
  return is_kind(context, node, NODE_TEXT, what) ? node->text : NULL;
}

bool node_flag(Context *context, const Node *node, const char *what) {
  const char *text = node_text(context, node, what);
  text = text ? lower_case(context->arena, text) : "false";
  if (same(text, "true") || same(text, "yes"))
    return true;
  if (!same(text, "false") && !same(text, "no"))
    error_at(context, node->where, "%s must be true or false", what);
  return false;
}

Pairs node_pairs(Context *context, const Node *node, const char *what) {
  return is_kind(context, node, NODE_MAP, what) ? node->pairs : (Pairs){0};
}

Nodes node_texts(Context *context, const Node *node, const char *what) {
  Nodes texts = {0};
  if (node && node->kind == NODE_TEXT)
    PUSH(context->arena, texts, node);
  else if (is_kind(context, node, NODE_LIST, what))
    EACH (item, node->items)
      if (is_kind(context, *item, NODE_TEXT, format(context->arena, "each item of %s", what)))
        PUSH(context->arena, texts, *item);
  return texts;
}

const Node *node_get(const Node *map, const char *key) {
  if (map)
    EACH (pair, map->pairs)
      if (same(pair->key->text, key))
        return pair->value;
  return NULL;
}

void refuse_unknown_keys(Context *context, const Node *map, const char *known) {
  if (!map)
    return;
  Strings keys = split(context->arena, known, " ");
  EACH (pair, map->pairs)
    if (!contains(keys, pair->key->text)) {
      const char *hint = near_miss(context->arena, pair->key->text, keys);
      error_at(context, pair->key->where, "unknown key '%s'%s", pair->key->text,
               *hint
                   ? hint
                   : format(context->arena, "; the keys are %s", join(context->arena, keys, ", ")));
    }
}
