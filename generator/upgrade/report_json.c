#include "base/json.h"
#include "upgrade/report.h"

typedef struct {
  Arena *arena;
  Json json;
  const Report *report;
} Writer;

static void print_verdict(Json *json, Verdict verdict) {
  json_bool(json, "breaks", verdict.breaks);
  json_bool(json, "silent", verdict.silent);
  json_string(json, "reason", verdict.reason);
}

static void print_impacts(Writer *writer, const Item *item) {
  Json *json = &writer->json;
  json_open(json, "languages", '{');
  for (size_t i = 0; i < item->impacts.count; i++) {
    json_open(json, writer->report->languages.items[i].name, '{');
    json_string(json, "name", item->impacts.items[i].name);
    print_verdict(json, item->impacts.items[i].verdict);
    json_close(json, '}');
  }
  json_close(json, '}');
}

static void print_operators(Writer *writer, const char *key, Items items) {
  Json *json = &writer->json;
  json_open(json, key, '[');
  EACH (item, items) {
    const Change *change = &(*item)->change;
    json_open(json, NULL, '{');
    json_string(json, "name", (*item)->name);
    json_string(json, "schema", function_of(*item)->schema->text);
    json_bool(json, "private", function_of(*item)->visibility == VISIBILITY_PRIVATE);
    if (change->before && change->after) {
      json_string(json, "old_schema", change->before->schema->text);
      json_bool(json, "harmless", !change->details.count);
      json_strings(json, "details", change->details);
    }
    print_impacts(writer, *item);
    json_close(json, '}');
  }
  json_close(json, ']');
}

static void print_value(Writer *writer, const char *key, const Member *member) {
  json_number(&writer->json, key, member ? format(writer->arena, "%d", member->value) : "null");
}

static void print_members(Writer *writer) {
  Json *json = &writer->json;
  json_open(json, "enums", '[');
  EACH (item, writer->report->members) {
    const MemberChange *change = (*item)->member;
    json_open(json, NULL, '{');
    json_string(json, "enum", change->enumeration);
    json_string(json, "name", change->name);
    print_value(writer, "old_value", change->before);
    print_value(writer, "new_value", change->after);
    print_impacts(writer, *item);
    json_close(json, '}');
  }
  json_close(json, ']');
}

static void print_queries(Writer *writer, const char *key, bool added) {
  json_open(&writer->json, key, '[');
  EACH (item, writer->report->queries)
    if (((*item)->change.after != NULL) == added)
      json_string(&writer->json, NULL, (*item)->name);
  json_close(&writer->json, ']');
}

static void print_uses(Writer *writer) {
  Json *json = &writer->json;
  Items items = all_items(writer->arena, writer->report);
  json_open(json, "uses", '[');
  EACH (item, items)
    EACH (use, (*item)->uses) {
      json_open(json, NULL, '{');
      json_string(json, "name", (*item)->name);
      json_string(json, "file", use->path);
      json_number(json, "line", format(writer->arena, "%d", use->line));
      json_string(json, "language", use->language);
      print_verdict(json, use->verdict);
      json_close(json, '}');
    }
  json_close(json, ']');
  json_number(json, "unsure_calls", format(writer->arena, "%zu", writer->report->unsure));
}

static void print_deprecated(Writer *writer) {
  Json *json = &writer->json;
  json_open(json, "deprecated", '[');
  EACH (item, writer->report->deprecated) {
    json_open(json, NULL, '{');
    json_string(json, "name", (*item)->name);
    json_string(json, "advice", (*item)->cause);
    print_impacts(writer, *item);
    json_close(json, '}');
  }
  json_close(json, ']');
}

static void print_accepted(Writer *writer) {
  Items items = all_items(writer->arena, writer->report);
  json_open(&writer->json, "accepted", '[');
  EACH (item, items)
    if ((*item)->accepted)
      json_string(&writer->json, NULL, (*item)->name);
  json_close(&writer->json, ']');
}

void print_json_report(Context *context, const Report *report) {
  Writer writer = {context->arena, {.stream = context->out}, report};
  json_open(&writer.json, NULL, '{');
  json_string(&writer.json, "old", report->old_label);
  json_string(&writer.json, "new", report->new_label);
  print_operators(&writer, "added", report->added);
  print_operators(&writer, "removed", report->removed);
  print_operators(&writer, "changed", report->changed);
  print_members(&writer);
  print_queries(&writer, "queries_added", true);
  print_queries(&writer, "queries_removed", false);
  print_deprecated(&writer);
  print_accepted(&writer);
  json_string(&writer.json, "version_part", version_part_name(report->raised));
  if (report->used_in)
    print_uses(&writer);
  json_close(&writer.json, '}');
}
