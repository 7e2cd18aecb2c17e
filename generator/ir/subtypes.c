#include "ir/subtypes.h"

// NULL unless the type is one object that has subtypes.
static const Object *with_subtypes(const TypeSet *types, const Type *type) {
  bool is_one = type->kind == KIND_OBJECT && !type->list && !type->optional;
  const Object *object = is_one ? map_get(&types->objects, type->name) : NULL;
  return object && object->subtypes.count ? object : NULL;
}

static const char *note_subtype(const TypeSet *types, const char *name, const Type *type,
                                const char **subtype) {
  const Object *object = type ? with_subtypes(types, type) : NULL;
  if (object)
    EACH (known, object->subtypes)
      if (same(known->name, name))
        *subtype = name;
  return *subtype || (object && same(object->name, name)) ? NULL : "it has no such subtype";
}

const char *note_subtypes(const TypeSet *types, const RuntimeEntry *entry, Function *function) {
  Result *result = function->results.count == 1 ? function->results.items : NULL;
  const char *problem = NULL;
  EACH (parameter, function->parameters) {
    if (entry->subtype && entry->role == ROLE_METHOD && parameter == function->receiver)
      problem = note_subtype(types, entry->subtype, parameter->type, &parameter->subtype);
    else
      parameter->takes_subtypes = with_subtypes(types, parameter->type) != NULL;
    if (result && same_or_absent(entry->same_type, parameter->name) &&
        parameter->type == result->type)
      result->same_type = parameter;
  }
  if (entry->subtype && entry->role != ROLE_METHOD)
    return result ? note_subtype(types, entry->subtype, result->type, &result->subtype)
                  : "a subtype needs one result";
  if (entry->same_type && !(result && result->same_type))
    return "'same_type' must name a parameter that has the result's type";
  return problem;
}
