#include "cli/show_type.h"

void add_labelled(Text *text, const char *label, const char *lines) {
  Strings each = split_lines(text->arena, lines);
  EACH (line, each)
    text_printf(text, "  %-9s %s\n", line == each.items ? label : "", *line);
}

const char *spell_default(Arena *arena, const Default *value) {
  if (value->kind == DEFAULT_NONE)
    return "None";
  if (value->kind == DEFAULT_STRING)
    return format(arena, "\"%s\"", value->text);
  if (value->kind != DEFAULT_LIST)
    return value->text;
  Strings items = {0};
  EACH (item, value->items)
    PUSH(arena, items, spell_default(arena, item));
  return format(arena, "[%s]", join(arena, items, ", "));
}

static const char *full_name(Arena *arena, const char *name, Home home) {
  return home.space ? format(arena, "%s.%s", home.space, name) : name;
}

static bool is_named(Arena *arena, const char *wanted, const char *name, Home home) {
  wanted += starts_with(wanted, "torch.") ? strlen("torch.") : 0;
  return same(wanted, name) || same(wanted, full_name(arena, name, home));
}

static const char *row(Arena *arena, const char *name, const char *summary) {
  return summary ? format(arena, "%-24s %s", name, summary) : name;
}

static bool makes(const Function *function, const Object *object) {
  const Type *type = function->results.count == 1 ? function->results.items[0].type : NULL;
  return function->visibility == VISIBILITY_PUBLIC && type && !type->list &&
         same(type->name, object->name);
}

static const char *describe_object(Arena *arena, const Api *api, const Object *object) {
  bool is_tensor = same(object->name, "Tensor");
  Strings constructors = {0}, methods = {0};
  const Functions lists[] = {api->runtime, api->namespaced};
  for (size_t i = 0; i < COUNT(lists); i++)
    EACH (each, lists[i]) {
      const Function *function = *each;
      if (has_method(function) && same(function->receiver->type->name, object->name))
        PUSH(arena, methods, row(arena, function->method_name, function->summary));
      else if (!is_tensor && makes(function, object))
        PUSH(arena, constructors, function->schema->name);
    }
  if (is_tensor)
    PUSH(arena, methods, "and each public operator that takes a tensor as self, or first");
  Text text = {.arena = arena};
  text_printf(&text, "class %s\n", full_name(arena, object->name, object->home));
  add_labelled(&text, "summary", object->doc ? object->doc : "");
  add_labelled(&text, "made by", join(arena, constructors, ", "));
  add_labelled(&text, "methods", join(arena, methods, "\n"));
  return text_string(&text);
}

static const char *describe_enum(Arena *arena, const Enum *enumeration) {
  Strings members = {0};
  EACH (member, enumeration->members)
    PUSH(arena, members, row(arena, member->short_name, member->summary));
  Text text = {.arena = arena};
  text_printf(&text, "enum %s\n", full_name(arena, enumeration->name, enumeration->home));
  add_labelled(&text, "summary", enumeration->summary ? enumeration->summary : "");
  add_labelled(&text, "members", join(arena, members, "\n"));
  return text_string(&text);
}

const char *describe_type(Arena *arena, const Api *api, const char *name) {
  EACH (object, api->objects)
    if (is_named(arena, name, (*object)->name, (*object)->home))
      return describe_object(arena, api, *object);
  EACH (enumeration, api->enums)
    if (is_named(arena, name, (*enumeration)->name, (*enumeration)->home))
      return describe_enum(arena, *enumeration);
  return NULL;
}
