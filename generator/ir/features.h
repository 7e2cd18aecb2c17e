// What a target sees of the runtime. A function that a later release adds has a feature, and only
// a target that lists the feature sees it, so that no new kind of type breaks an older target.
#ifndef ATENBIND_IR_FEATURES_H
#define ATENBIND_IR_FEATURES_H

#include "ir/ir.h"

// Those that some function has, sorted.
Strings features_of(Arena *arena, const Api *api);

// The API without the functions of other features, and without the types that only they use.
Api with_features(Arena *arena, const Api *api, Strings features);

#endif
