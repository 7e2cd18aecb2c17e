#include "ir/deprecations.h"

#include "ir/build.h"
#include "ir/tables.h"

// NULL if this release does not warn yet. One with no version is taken for the newest.
static const char *advice_of(Context *context, const Api *api, const Node *row) {
  refuse_unknown_keys(context, row, "since use");
  const char *since = node_text(context, node_get(row, "since"), "'since'");
  const char *use = node_text(context, node_get(row, "use"), "'use'");
  if (!use || (since && api->version && compare_versions(api->version, since) < 0))
    return NULL;
  return format(context->arena, "PyTorch will remove it. Use %s.", use);
}

void add_deprecations(Context *context, Api *api) {
  const Node *root = read_yaml(context, table_path(context, "deprecations.yaml"));
  refuse_unknown_keys(context, root, "operators members");
  Pairs rows = node_pairs(context, node_get(root, "operators"), "'operators'");
  EACH (row, rows) {
    const char *glob = row->key->text, *advice = advice_of(context, api, row->value);
    EACH (function, api->operators)
      if (advice && matches_any((Strings){&glob, 1, 0}, (*function)->schema))
        (*function)->deprecated = advice;
  }
  const Node *members = node_get(root, "members");
  EACH (each, api->enums)
    EACH (member, (*each)->members) {
      const char *name = format(context->arena, "%s.%s", (*each)->name, member->name);
      member->deprecated = advice_of(context, api, node_get(members, name));
    }
}
