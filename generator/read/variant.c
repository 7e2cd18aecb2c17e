#include "read/variant.h"

bool is_written(SchemaType type) {
  return type.annotation && strchr(type.annotation, '!');
}

bool is_out_argument(const Argument *argument) {
  return argument->keyword_only && is_written(argument->type);
}

bool is_dunder(const char *base) {
  return starts_with(base, "__") && ends_with(base, "__");
}

Variant variant_of(const Schema *schema) {
  Variant variant = VARIANT_FUNCTIONAL;
  EACH (argument, schema->arguments) {
    if (is_out_argument(argument))
      return VARIANT_OUT;
    if (is_written(argument->type))
      variant = VARIANT_MUTABLE;
  }
  if (is_dunder(schema->base))
    return variant == VARIANT_MUTABLE ? VARIANT_IN_PLACE : variant;
  return ends_with(schema->base, "_") ? VARIANT_IN_PLACE : variant;
}

const char *plain_base(Arena *arena, const Schema *schema) {
  const char *base = schema->base;
  if (variant_of(schema) != VARIANT_IN_PLACE)
    return base;
  return is_dunder(base) ? format(arena, "__%s", base + 3) : without_suffix(arena, base, "_");
}

bool is_tensor_option(Arguments arguments, size_t index) {
  static const char *const options[] = {"dtype", "layout", "device", "pin_memory"};
  for (size_t first = 0; first <= index && first + COUNT(options) <= arguments.count; first++) {
    size_t found = 0;
    while (found < COUNT(options) && arguments.items[first + found].keyword_only &&
           same(arguments.items[first + found].name, options[found]))
      found++;
    if (found == COUNT(options))
      return index < first + found;
  }
  return false;
}

const char *variant_group(Arena *arena, const Schema *schema) {
  const char *base = without_suffix(arena, plain_base(arena, schema), "_functional");
  Text key = {.arena = arena};
  text_printf(&key, "%s::%s", schema->space ? schema->space : "", base);
  for (size_t i = 0; i < schema->arguments.count; i++) {
    const Argument *argument = &schema->arguments.items[i];
    if (!is_out_argument(argument) && !is_tensor_option(schema->arguments, i))
      text_printf(&key, ",%s%s %s=%s", argument->type.base, argument->type.suffix, argument->name,
                  argument->default_value ? argument->default_value->text : "");
  }
  return text_string(&key);
}
