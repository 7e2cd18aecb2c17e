#include "ir/types.h"

#include "ir/abi.h"

const char *const KIND_NAMES[KIND_COUNT] = {
    [KIND_ANY] = "any",           [KIND_BOOL] = "bool",     [KIND_BYTES] = "bytes",
    [KIND_CALLBACK] = "callback", [KIND_DEVICE] = "device", [KIND_DICT] = "dict",
    [KIND_ENUM] = "enum",         [KIND_FLOAT] = "float",   [KIND_INT] = "int",
    [KIND_LOAN] = "loan",         [KIND_OBJECT] = "object", [KIND_SCALAR] = "scalar",
    [KIND_STRING] = "string",     [KIND_TUPLE] = "tuple",
};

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
                  .value = source.value};
}

static void add_enum(TypeSet *types, const Enumeration *source, Home home) {
  Enum *enumeration = NEW(types->arena, Enum);
  enumeration->home = home;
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
    add_enum(&types, enumeration, (Home){0});
  EACH (declared, tables->enums)
    add_enum(&types, &declared->members, declared->home);
  EACH (object, tables->objects) {
    PUSH(arena, api->objects, *object);
    map_put(arena, &types.objects, (*object)->name, *object);
  }
  return types;
}

static const Type *intern(TypeSet *types, Type type) {
  Type *known = map_get(&types->by_key, type.key);
  if (!known) {
    known = NEW(types->arena, Type);
    *known = type;
    known->plain = type.optional ? type.plain : known;
    known->seen_with = 0;
    name_c_types(types->arena, known);
    map_put(types->arena, &types->by_key, known->key, known);
    PUSH(types->arena, types->api->types, known);
  }
  return known;
}

// Keys are postfix, so no two types share one. `optional_tensor_list` is a list that may be None.
static const char *inner_key(Arena *arena, const Type *type) {
  return type->optional ? format(arena, "%s_or_none", type->plain->key) : type->key;
}

static const Type *optional_of(TypeSet *types, const Type *plain) {
  Type type = *plain;
  type.key = format(types->arena, "optional_%s", plain->key);
  type.optional = true;
  type.depth = plain->depth + 1;
  return intern(types, type);
}

static const Type *list_of(TypeSet *types, const Type *element) {
  return intern(types, (Type){format(types->arena, "%s_list", inner_key(types->arena, element)),
                              element->name, element->kind, .list = true, .element = element,
                              .enumeration = element->enumeration, .space = element->space,
                              .depth = element->plain->depth + 2});
}

bool is_custom_class(SchemaType type) {
  return starts_with(type.base, "__torch__.");
}

static const Type *named_type(TypeSet *types, const char *name) {
  const char *key = snake_case(types->arena, name);
  const Enum *enumeration = map_get(&types->enums, name);
  if (enumeration)
    return intern(types, (Type){key, name, KIND_ENUM, .enumeration = enumeration,
                                .space = enumeration->home.space});
  const Object *object = map_get(&types->objects, name);
  if (object)
    return intern(types, (Type){key, name, KIND_OBJECT, .space = object->home.space});
  const Callback *callback = map_get(&types->callbacks, name);
  if (callback) // it is sorted after the types that it takes
    return intern(types, (Type){key, name, KIND_CALLBACK, .callback = callback,
                                .space = callback->signature->home.space, .depth = 100});
  const char *kind_name = map_get(&types->tables->kinds, name);
  for (Kind kind = 0; kind_name && kind < KIND_COUNT; kind++)
    if (same(kind_name, KIND_NAMES[kind]) && kind != KIND_ENUM && kind != KIND_CALLBACK &&
        kind != KIND_TUPLE && kind != KIND_DICT)
      return intern(types, (Type){kind_name, kind_name, .kind = kind});
  return NULL;
}

// These are borrowed from the caller, so they can only be whole arguments.
static bool is_lent(const Type *type) {
  return type->kind == KIND_BYTES || type->kind == KIND_CALLBACK || type->kind == KIND_LOAN;
}

static const Type *no_such_type(TypeSet *types, SchemaType written, const char **problem) {
  *problem = format(types->arena, "unknown type '%s': the C ABI cannot carry it there",
                    print_type(types->arena, written));
  return NULL;
}

static const Type *resolve(TypeSet *types, SchemaType written, const char **problem);

static const Type *compound_type(TypeSet *types, SchemaType written, const char **problem) {
  Arena *arena = types->arena;
  bool is_dict = starts_with(written.base, "Dict(") && written.items.count == 2;
  if (!is_dict && (written.base[0] != '(' || written.items.count < 2))
    return no_such_type(types, written, problem);
  Type type = {.kind = is_dict ? KIND_DICT : KIND_TUPLE};
  Text key = {.arena = arena};
  EACH (each, written.items) {
    const Type *item = resolve(types, *each, problem);
    if (!item)
      return NULL;
    PUSH(arena, type.items, item);
    text_printf(&key, "%s_", inner_key(arena, item));
    type.depth = type.depth > item->depth + 2 ? type.depth : item->depth + 2;
    // Every language can look these up in its own kind of map.
    bool is_key = is_dict && type.items.count == 1;
    if (is_lent(item) ||
        (is_key && !strstr(" bool float int string ", format(arena, " %s ", item->key))))
      return no_such_type(types, written, problem);
  }
  text_add(&key, is_dict ? "dict" : format(arena, "tuple%zu", type.items.count));
  type.key = text_string(&key);
  type.name = KIND_NAMES[type.kind];
  return intern(types, type);
}

static const Type *resolve(TypeSet *types, SchemaType written, const char **problem) {
  Arena *arena = types->arena;
  const Type *type =
      written.items.count
          ? compound_type(types, written, problem)
          : named_type(types, is_custom_class(written) ? "ScriptObject" : written.base);
  if (!type && !*problem)
    *problem = format(arena,
                      "unknown type '%s'%s\n  If it is new, add it under 'types' in %s, and add "
                      "its conversion to the shim's backend/core/convert.h",
                      written.base, near_miss(arena, written.base, types->tables->type_names),
                      types->tables->types_path);
  for (const char *mark = written.suffix; type && *mark; mark++) {
    if (*mark == '?' ? type->optional || type->kind == KIND_BYTES : is_lent(type))
      return no_such_type(types, written, problem);
    type = *mark == '?' ? optional_of(types, type) : list_of(types, type);
    mark = *mark == '?' ? mark : strchr(mark, ']');
  }
  return type;
}

const Type *resolve_type(TypeSet *types, const Argument *argument, bool is_result,
                         const char **problem) {
  SchemaType written = argument->type;
  const char *as_enum = !is_result && same(written.base, "int") && !strchr(written.suffix, '[')
                            ? map_get(&types->tables->enum_arguments, argument->name)
                            : NULL;
  written.base = as_enum ? as_enum : written.base;
  const Type *type = resolve(types, written, problem);
  return type && is_result && is_lent(type) ? no_such_type(types, written, problem) : type;
}
