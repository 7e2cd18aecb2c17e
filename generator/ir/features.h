// What a target sees of the IR: only the functions whose types it says that it can spell.
#pragma once

#include "ir/ir.h"

// As a target lists them. Each is a bit of a function's `needs`, in this order.
#define FEATURE_NAMES "callbacks namespaces type_trees namespaced_callbacks"
enum {
  NEEDS_CALLBACKS = 1,
  NEEDS_NAMESPACES = 2,
  NEEDS_TYPE_TREES = 4,
  NEEDS_NAMESPACED_CALLBACKS = 8,
  ALL_FEATURES = 15,
};

// Sets the features that a function needs, and notes them on the types that it uses.
void note_needs(Arena *arena, Function *function);

Strings feature_names(Arena *arena, unsigned features);
Api with_features(Arena *arena, const Api *api, unsigned features);
