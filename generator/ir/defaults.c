// Decodes a default as written into a value of its parameter's type.
#include "ir/types.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

// The fewest digits that read back as the same double, in a form that is a float in any language.
static const char *spell_float(Arena *arena, double value) {
  const char *text = "";
  for (int digits = 15; digits <= 17; digits++) {
    text = format(arena, "%.*g", digits, value);
    if (strtod(text, NULL) == value)
      break;
  }
  return strpbrk(text, ".e") ? text : format(arena, "%s.0", text);
}

static bool decode_number(Arena *arena, Kind kind, const Literal *literal, Default *value) {
  if (kind == KIND_FLOAT || (kind == KIND_SCALAR && literal->kind == LITERAL_FLOAT)) {
    double number = strtod(literal->text, NULL);
    *value = (Default){DEFAULT_FLOAT, .text = spell_float(arena, number)};
    return isfinite(number);
  }
  errno = 0;
  int64_t number = strtoll(literal->text, NULL, 10);
  *value = (Default){DEFAULT_INT, .text = format(arena, "%" PRId64, number)};
  return !errno && literal->kind == LITERAL_INT && (kind == KIND_INT || kind == KIND_SCALAR);
}

static bool decode_member(TypeSet *types, const Enum *enumeration, const Literal *literal,
                          Default *value) {
  const char *word = map_get(&types->tables->words, literal->text);
  word = snake_case(types->arena, word ? word : literal->text);
  EACH (member, enumeration->members)
    if (same(word, snake_case(types->arena, member->name)) || same(word, member->short_name) ||
        same(literal->text, format(types->arena, "%d", member->value))) {
      *value = (Default){DEFAULT_ENUM, member->short_name, .member = member};
      return true;
    }
  return false;
}

static bool decode(TypeSet *types, const Type *type, int size, const Literal *literal,
                   Default *value);

// `int[2] stride=1` stands for `[1, 1]`.
static bool decode_list(TypeSet *types, const Type *element, int size, const Literal *literal,
                        Default *value) {
  bool repeated = literal->kind != LITERAL_LIST;
  size_t count = repeated ? (size_t)size : literal->items.count;
  value->kind = DEFAULT_LIST;
  for (size_t i = 0; i < count; i++) {
    Default item = {0};
    if (!decode(types, element, 0, repeated ? literal : &literal->items.items[i], &item))
      return false;
    PUSH(types->arena, value->items, item);
  }
  return !repeated || count;
}

static bool decode(TypeSet *types, const Type *type, int size, const Literal *literal,
                   Default *value) {
  bool is_any = type->kind == KIND_ANY && !type->list;
  if ((type->optional || is_any) && same(literal->text, "None")) {
    value->kind = DEFAULT_NONE;
    return true;
  }
  if (type->list)
    return decode_list(types, type->element, size, literal, value);
  if (is_any && literal->kind == LITERAL_LIST)
    return decode_list(types, type, 0, literal, value);
  if (type->kind == KIND_ENUM)
    return decode_member(types, type->enumeration, literal, value);
  if (literal->kind == LITERAL_INT || literal->kind == LITERAL_FLOAT)
    return decode_number(types->arena, is_any ? KIND_SCALAR : type->kind, literal, value);
  if (literal->kind == LITERAL_STRING) {
    *value = (Default){DEFAULT_STRING, .text = literal->string};
    return type->kind == KIND_STRING || is_any;
  }
  *value = (Default){DEFAULT_BOOL, .text = lower_case(types->arena, literal->text)};
  return (same(literal->text, "True") || same(literal->text, "False")) &&
         (type->kind == KIND_BOOL || type->kind == KIND_SCALAR || is_any);
}

// A right value that has no literal in every language: an infinity, NaN, or a device.
static bool has_no_spelling(Arena *arena, const Type *type, const Literal *literal) {
  if (type->kind == KIND_DEVICE)
    return literal->kind == LITERAL_STRING || same(literal->text, "cpu") ||
           same(literal->text, "cuda");
  return (type->kind == KIND_FLOAT || type->kind == KIND_SCALAR) &&
         strstr(" inf -inf nan ", format(arena, " %s ", literal->text));
}

const Default *decode_default(TypeSet *types, const Parameter *parameter, const Literal *literal,
                              const char **problem) {
  Default *value = NEW(types->arena, Default);
  if (decode(types, parameter->type, parameter->size, literal, value))
    return value;
  if (has_no_spelling(types->arena, parameter->type, literal))
    return NULL;
  bool may_be_new = parameter->type->kind == KIND_ENUM && literal->kind == LITERAL_WORD;
  *problem =
      format(types->arena, "the default %s of '%s' is no value of its type%s", literal->text,
             parameter->name,
             may_be_new ? format(types->arena, "\n  If it is new, add it under 'words' in %s",
                                 types->tables->types_path)
                        : "");
  return NULL;
}
