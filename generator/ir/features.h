// What a target sees of the IR. One that lists no features sees what interface 1 began with.
#ifndef ATENBIND_IR_FEATURES_H
#define ATENBIND_IR_FEATURES_H

#include "ir/ir.h"

// Sets the features that a function needs, and notes them on the types that it uses.
void note_needs(Arena *arena, Function *function);

Strings features_of(Arena *arena, const Api *api);
Api with_features(Arena *arena, const Api *api, Strings features);

#endif
