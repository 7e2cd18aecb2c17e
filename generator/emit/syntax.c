#include "emit/syntax.h"

#include "base/files.h"
#include "read/yaml.h"

static Syntax read_syntax(Context *context, const Node *node) {
  refuse_unknown_keys(context, node,
                      "names line block nests mark first_line is_data backticks_quote");
  Syntax syntax = {
      .line = node_text(context, node_get(node, "line"), "'line'"),
      .mark = node_text(context, node_get(node, "mark"), "'mark'"),
      .first_line = node_text(context, node_get(node, "first_line"), "'first_line'"),
      .nests = node_flag(context, node_get(node, "nests"), "'nests'"),
      .is_data = node_flag(context, node_get(node, "is_data"), "'is_data'"),
      .backticks_quote = node_flag(context, node_get(node, "backticks_quote"), "'backticks_quote'"),
  };
  Nodes names = node_texts(context, node_get(node, "names"), "'names'");
  Nodes block = node_texts(context, node_get(node, "block"), "'block'");
  if (block.count == 2 && *block.items[0]->text && *block.items[1]->text) {
    syntax.open = block.items[0]->text;
    syntax.close = block.items[1]->text;
  }
  bool has_comment = syntax.line ? *syntax.line : syntax.open != NULL;
  if (!names.count || !has_comment || (block.count && !syntax.open))
    error_at(context, node->where,
             "a kind of file needs 'names', and a 'line' or the two marks of a 'block'");
  else
    EACH (name, names)
      PUSH(context->arena, syntax.names, (*name)->text);
  return syntax;
}

static void add_syntaxes(Context *context, Syntaxes *syntaxes, const char *folder) {
  const char *path = path_join(context->arena, folder, "files.yaml");
  const Node *list = is_file(path) ? read_yaml(context, path) : NULL;
  if (list && list->kind != NODE_LIST && list->kind != NODE_NULL)
    error_at(context, list->where, "expected a list of kinds of file");
  else if (list)
    EACH (item, list->items)
      PUSH(context->arena, *syntaxes, read_syntax(context, *item));
}

Syntaxes read_syntaxes(Context *context, const char *folder) {
  Syntaxes syntaxes = {0};
  const char *bundled = path_join(context->arena, context->data, "targets");
  Strings names = list_folder(context->arena, bundled);
  add_syntaxes(context, &syntaxes, folder);
  EACH (name, names)
    add_syntaxes(context, &syntaxes, path_join(context->arena, bundled, *name));
  return syntaxes;
}

static const char *name_of(const char *path) {
  return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

const char *suffix_of(const char *path) {
  const char *name = name_of(path);
  return strrchr(name, '.') ? strrchr(name, '.') : name;
}

const Syntax *syntax_of(Arena *arena, Syntaxes syntaxes, const char *path) {
  const char *name = name_of(path);
  if (ends_with(name, ".in")) // a build fills it in
    name = copy_bytes(arena, name, strlen(name) - strlen(".in"));
  EACH (syntax, syntaxes)
    if (contains(syntax->names, name) || contains(syntax->names, suffix_of(name)))
      return syntax;
  return NULL;
}
