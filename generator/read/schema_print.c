// The canonical spelling of a schema, which is the one that libtorch's headers use.
#include "read/schema.h"

static void add_annotation(Text *text, const char *annotation) {
  if (annotation && same(annotation, "!"))
    text_add(text, "!");
  else if (annotation)
    text_printf(text, "(%s)", annotation);
}

static void add_type(Text *text, SchemaType type) {
  text_add(text, type.base);
  text_add_bytes(text, type.suffix, type.annotation_at);
  add_annotation(text, type.annotation);
  text_add(text, type.suffix + type.annotation_at);
}

const char *print_type(Arena *arena, SchemaType type) {
  Text text = {.arena = arena};
  add_type(&text, type);
  return text_string(&text);
}

static void add_arguments(Text *text, Arguments arguments) {
  for (size_t i = 0; i < arguments.count; i++) {
    const Argument *argument = &arguments.items[i];
    text_add(text, i ? ", " : "");
    if (argument->keyword_only && (!i || !argument[-1].keyword_only))
      text_add(text, "*, ");
    add_type(text, argument->type);
    if (argument->name) {
      text_add(text, " ");
      text_add(text, argument->name);
    }
    if (argument->default_value) {
      text_add(text, "=");
      text_add(text, argument->default_value->text);
    }
  }
}

void print_schema(Arena *arena, Schema *schema) {
  schema->name =
      format(arena, "%s%s%s%s%s", schema->space ? schema->space : "", schema->space ? "::" : "",
             schema->base, *schema->overload ? "." : "", schema->overload);
  Text text = {.arena = arena};
  text_add(&text, schema->name);
  text_add(&text, "(");
  add_arguments(&text, schema->arguments);
  bool is_bare = schema->results.count == 1 && schema->results.items[0].type.base[0] != '(';
  text_add(&text, is_bare ? ") -> " : ") -> (");
  add_arguments(&text, schema->results);
  text_add(&text, is_bare ? "" : ")");
  schema->text = text_string(&text);
}

const char *kernel_name(Arena *arena, const Schema *schema) {
  return format(arena, "%s%s%s", schema->base, *schema->overload ? "_" : "", schema->overload);
}
