#include "cli/show_other.h"

#include "base/files.h"
#include "cli/docs_manual.h"
#include "cli/show_find.h"
#include "cli/show_type.h"
#include "ir/tables.h"

#include <ctype.h>

enum { MOST_LISTED = 12 };

static const char *find_advice(Context *context, const Node *table, const char *name) {
  Pairs rows = node_pairs(context, table, "the names");
  EACH (row, rows) {
    Strings globs = split(context->arena, row->key->text, " ");
    EACH (glob, globs)
      if (matches_glob(*glob, name))
        return node_text(context, row->value, "the advice");
  }
  return NULL;
}

const char *describe_elsewhere(Context *context, const char *name, bool *is_offered) {
  const Node *root = read_yaml(context, table_path(context, "elsewhere.yaml"));
  name += starts_with(name, "torch.") ? strlen("torch.") : 0;
  const char *advice = find_advice(context, node_get(root, "in_another_form"), name);
  *is_offered = advice;
  return advice ? advice : find_advice(context, node_get(root, "not_offered"), name);
}

static const char *described(Arena *arena, const char *heading, const char *summary,
                             const char *label, Strings names) {
  Text text = {.arena = arena};
  text_printf(&text, "%s\n", heading);
  add_labelled(&text, "summary", summary ? summary : "");
  add_labelled(&text, label, join(arena, names, "\n"));
  return text_string(&text);
}

static const char *describe_namespace(Arena *arena, const Api *api, const Group *space) {
  Strings names = {0};
  EACH (function, api->namespaced)
    if (same((*function)->home.space, space->name) && (*function)->role != ROLE_METHOD &&
        (*function)->visibility == VISIBILITY_PUBLIC)
      PUSH(arena, names, (*function)->schema->name);
  return described(arena, format(arena, "namespace %s", space->name), space->doc, "has", names);
}

static const char *describe_subtype(Arena *arena, const Api *api, const Subtype *subtype) {
  Strings names = {0};
  EACH (each, api->namespaced) {
    const Function *function = *each;
    if ((function->receiver && same_or_absent(function->receiver->subtype, subtype->name)) ||
        (function->results.count &&
         same_or_absent(function->results.items->subtype, subtype->name)))
      PUSH(arena, names, function->schema->name);
  }
  return described(arena, format(arena, "class %s", subtype->name), subtype->doc, "see", names);
}

static const char *describe_argument(Arena *arena, const Api *api, const char *name) {
  Functions all = all_functions(arena, api);
  Strings users = {0};
  EACH (function, all)
    EACH (parameter, (*function)->parameters)
      if (same(parameter->name, name) && (*function)->visibility == VISIBILITY_PUBLIC)
        PUSH(arena, users, family_of(arena, *function));
  sort_unique(&users);
  if (users.count > MOST_LISTED) {
    users.items[MOST_LISTED - 1] = format(arena, "and %zu more", users.count - MOST_LISTED + 1);
    users.count = MOST_LISTED;
  }
  return users.count ? described(arena, format(arena, "argument %s", name), NULL, "of", users)
                     : NULL;
}

const char *describe_other(Arena *arena, const Api *api, const char *name) {
  name += starts_with(name, "torch.") ? strlen("torch.") : 0;
  EACH (space, api->namespaces)
    if (same(space->name, name))
      return describe_namespace(arena, api, space);
  EACH (object, api->objects)
    EACH (subtype, (*object)->subtypes)
      if (same(strchr(name, '.') ? strchr(name, '.') + 1 : name, subtype->name))
        return describe_subtype(arena, api, subtype);
  EACH (each, api->enums)
    EACH (member, (*each)->members)
      if (same(member->short_name, name) || same(member->name, name))
        return describe_type(arena, api, (*each)->name);
  return describe_argument(arena, api, name);
}

static bool is_in_a_word(char c) {
  return isalnum((unsigned char)c) || c == '_';
}

static bool has_in_code_span(const char *line, const char *name) {
  bool in_span = false;
  for (const char *at = line; *at; at++) {
    in_span ^= *at == '`';
    if (in_span && at > line && !is_in_a_word(at[-1]) && starts_with(at, name) &&
        !is_in_a_word(at[strlen(name)]))
      return true;
  }
  return false;
}

const char *describe_from_manual(Context *context, const char *name) {
  Arena *arena = context->arena;
  if (!is_in_a_word(*name))
    return NULL;
  const char *folder = manual_folder(context);
  Strings pages = list_folder(arena, folder), found = {0};
  EACH (page, pages) {
    const char *text =
        ends_with(*page, ".md") ? read_text(context, path_join(arena, folder, *page)) : NULL;
    Strings lines = split_lines(arena, text ? text : "");
    for (size_t i = 0; i < lines.count && found.count < MOST_LISTED; i++)
      if (has_in_code_span(lines.items[i], name))
        PUSH(arena, found, format(arena, "  docs/%s:%zu: %s\n", *page, i + 1, lines.items[i]));
  }
  return found.count ? format(arena, "The manual has '%s' here:\n%s", name, join(arena, found, ""))
                     : NULL;
}
