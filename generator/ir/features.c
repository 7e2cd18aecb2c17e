#include "ir/features.h"

Strings features_of(Arena *arena, const Api *api) {
  Strings features = {0};
  EACH (function, api->runtime)
    if ((*function)->feature)
      PUSH(arena, features, (*function)->feature);
  sort_unique(&features);
  return features;
}

static bool is_seen(const Type *type, Strings features) {
  EACH (feature, type->features)
    if (!**feature || contains(features, *feature))
      return true;
  return false;
}

Api with_features(Arena *arena, const Api *api, Strings features) {
  Api view = {.version = api->version, .operators = api->operators, .enums = api->enums};
  EACH (function, api->runtime)
    if (!(*function)->feature || contains(features, (*function)->feature))
      PUSH(arena, view.runtime, *function);
  Strings hidden = {0};
  EACH (type, api->types)
    if (is_seen(*type, features))
      PUSH(arena, view.types, *type);
    else if ((*type)->kind == KIND_OBJECT && !(*type)->list && !(*type)->optional)
      PUSH(arena, hidden, (*type)->name);
  EACH (object, api->objects)
    if (!contains(hidden, *object))
      PUSH(arena, view.objects, *object);
  return view;
}
