#include "ir/types.h"

#include "ir/abi.h"

const char *const KIND_NAMES[KIND_COUNT] = {
    [KIND_ANY] = "any",       [KIND_BOOL] = "bool",     [KIND_BYTES] = "bytes",
    [KIND_DEVICE] = "device", [KIND_ENUM] = "enum",     [KIND_FLOAT] = "float",
    [KIND_INT] = "int",       [KIND_OBJECT] = "object", [KIND_SCALAR] = "scalar",
    [KIND_STRING] = "string",
};

// The lists that the C ABI carries, by the key of their element.
static const char LIST_ARGUMENTS[] = " any bool float int optional_tensor scalar string tensor ";
static const char LIST_RESULTS[] = " any float int string tensor ";

static Member name_member(TypeSet *types, const Enum *enumeration, Enumerator source) {
  Arena *arena = types->arena;
  const char *name =
      map_get(&types->tables->member_names, format(arena, "%s.%s", enumeration->name, source.name));
  // Element types are single words (`bfloat16`), whatever capitals they have.
  const char *prefix = map_get(&types->tables->member_prefixes, enumeration->name);
  prefix = prefix ? prefix : enumeration->short_name;
  if (!name)
    name = *prefix ? snake_case(arena, source.name) : lower_case(arena, source.name);
  return (Member){source.name, name, *prefix ? format(arena, "%s_%s", prefix, name) : name,
                  source.value};
}

static void add_enum(TypeSet *types, const Enumeration *source) {
  Enum *enumeration = NEW(types->arena, Enum);
  enumeration->name = source->name;
  enumeration->short_name = snake_case(types->arena, source->name);
  EACH (member, source->members)
    PUSH(types->arena, enumeration->members, name_member(types, enumeration, *member));
  PUSH(types->arena, types->api->enums, enumeration);
  map_put(types->arena, &types->enums, source->name, enumeration);
}

TypeSet open_types(Arena *arena, const Tables *tables, const Decls *decls, Api *api) {
  TypeSet types = {.arena = arena, .tables = tables, .api = api};
  EACH (enumeration, decls->enums)
    add_enum(&types, enumeration);
  EACH (enumeration, tables->enums)
    add_enum(&types, enumeration);
  EACH (name, tables->type_names)
    if (same(map_get(&tables->kinds, *name), KIND_NAMES[KIND_OBJECT]))
      PUSH(arena, api->objects, *name);
  return types;
}

static const Type *intern(TypeSet *types, Type type) {
  Type *known = map_get(&types->by_key, type.key);
  if (!known) {
    known = NEW(types->arena, Type);
    *known = type;
    known->plain = type.optional ? type.plain : known;
    known->features = (Strings){0};
    name_c_types(types->arena, known);
    map_put(types->arena, &types->by_key, known->key, known);
    PUSH(types->arena, types->api->types, known);
  }
  const char *feature = types->feature ? types->feature : "";
  if (!contains(known->features, feature))
    PUSH(types->arena, known->features, feature);
  return known;
}

static const Type *optional_of(TypeSet *types, const Type *plain) {
  Type type = *plain;
  type.key = format(types->arena, "optional_%s", plain->key);
  type.optional = true;
  return intern(types, type);
}

static const Type *list_of(TypeSet *types, const Type *element) {
  Type type = *element;
  // `optional_tensor_list` would be a list that may be None.
  type.key =
      format(types->arena, element->optional ? "%s_or_none_list" : "%s_list", element->plain->key);
  type.list = true;
  type.optional = false;
  type.element = element;
  return intern(types, type);
}

static const Type *base_type(TypeSet *types, const char *base) {
  const Enum *enumeration = map_get(&types->enums, base);
  if (enumeration)
    return intern(types,
                  (Type){enumeration->short_name, base, KIND_ENUM, .enumeration = enumeration});
  const char *kind_name = map_get(&types->tables->kinds, base);
  for (Kind kind = 0; kind_name && kind < KIND_COUNT; kind++)
    if (kind != KIND_ENUM && same(kind_name, KIND_NAMES[kind]))
      return intern(types, kind == KIND_OBJECT
                               ? (Type){snake_case(types->arena, base), base, .kind = kind}
                               : (Type){kind_name, kind_name, .kind = kind});
  return NULL;
}

static const Type *apply_suffix(TypeSet *types, const Type *type, const char *suffix,
                                bool is_result) {
  bool optional = *suffix == '?';
  suffix += optional;
  if (*suffix == '[') {
    const char *key = format(types->arena, " %s%s ", optional ? "optional_" : "", type->key);
    if (!strstr(is_result ? LIST_RESULTS : LIST_ARGUMENTS, key))
      return NULL;
    type = list_of(types, optional ? optional_of(types, type) : type);
    suffix = strchr(suffix, ']') + 1;
    optional = *suffix == '?';
    suffix += optional;
  }
  bool can_be_none = is_result ? type->kind == KIND_OBJECT && !type->list
                               : type->list || (type->kind != KIND_BYTES && type->kind != KIND_ANY);
  if (*suffix || (optional && !can_be_none) || (is_result && type->kind == KIND_BYTES))
    return NULL;
  return optional ? optional_of(types, type) : type;
}

const Type *resolve_type(TypeSet *types, const Argument *argument, bool is_result,
                         const char **problem) {
  Arena *arena = types->arena;
  SchemaType written = argument->type;
  const char *as_enum = !is_result && same(written.base, "int") && !strchr(written.suffix, '[')
                            ? map_get(&types->tables->enum_arguments, argument->name)
                            : NULL;
  const Type *type = base_type(types, as_enum ? as_enum : written.base);
  if (!type) {
    *problem = format(arena,
                      "unknown type '%s'%s\n  If it is new, add it under 'types' in %s, and add "
                      "its conversion to the shim's backend/core/convert.h",
                      written.base, near_miss(arena, written.base, types->tables->type_names),
                      types->tables->types_path);
    return NULL;
  }
  if (!(type = apply_suffix(types, type, written.suffix, is_result)))
    *problem =
        format(arena,
               "unknown type '%s': the C ABI has no such %s\n  Add it to "
               "generator/ir/types.c, to the shim's backend/core/convert.h and to each runtime",
               print_type(arena, written), is_result ? "result" : "argument");
  return type;
}
