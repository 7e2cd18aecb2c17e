#include "base/json.h"
#include "cli/report.h"

static void print_item(Json *json, const Report *report, const Item *item) {
  const Change *change = item->change;
  json_open(json, NULL, '{');
  json_string(json, "name", item->function->schema->name);
  json_string(json, "schema", item->function->schema->text);
  json_bool(json, "private", item->function->visibility == VISIBILITY_PRIVATE);
  if (change->before && change->after) {
    json_string(json, "old_schema", change->before->schema->text);
    json_bool(json, "harmless", !change->details.count);
    json_strings(json, "details", change->details);
  }
  json_open(json, "languages", '{');
  for (size_t i = 0; i < item->impacts.count; i++) {
    json_open(json, report->languages.items[i], '{');
    json_string(json, "name", item->impacts.items[i].name);
    json_bool(json, "breaks", item->impacts.items[i].breaks);
    json_close(json, '}');
  }
  json_close(json, '}');
  json_close(json, '}');
}

static void print_items(Json *json, const Report *report, const char *key, Items items) {
  json_open(json, key, '[');
  EACH (item, items)
    print_item(json, report, item);
  json_close(json, ']');
}

static void print_value(Arena *arena, Json *json, const char *key, const Member *member) {
  json_number(json, key, member ? format(arena, "%d", member->value) : "null");
}

void print_json_report(Context *context, const Report *report) {
  Json json = {.stream = context->out};
  json_open(&json, NULL, '{');
  json_string(&json, "old", report->old_label);
  json_string(&json, "new", report->new_label);
  print_items(&json, report, "added", report->added);
  print_items(&json, report, "removed", report->removed);
  print_items(&json, report, "changed", report->changed);
  json_open(&json, "enums", '[');
  EACH (change, report->comparison.members) {
    json_open(&json, NULL, '{');
    json_string(&json, "enum", change->enumeration);
    json_string(&json, "name", change->name);
    print_value(context->arena, &json, "old_value", change->before);
    print_value(context->arena, &json, "new_value", change->after);
    json_close(&json, '}');
  }
  json_close(&json, ']');
  json_strings(&json, "queries_added", report->comparison.runtime_added);
  json_strings(&json, "queries_removed", report->comparison.runtime_removed);
  json_close(&json, '}');
}
