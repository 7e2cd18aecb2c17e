// Which overloads may also be called by their family's name, as F# and Swift offer. An operator
// that has the name is pinned, and one that is not yields wherever a call could fit both.
#ifndef ATENBIND_IR_SHARED_NAMES_H
#define ATENBIND_IR_SHARED_NAMES_H

#include "ir/names.h"

// What a project pins, besides libtorch-decls/shared_names.yaml.
typedef struct {
  Strings names;
  bool every_extension; // the output is from atenbind 0.1.0, which recorded none
} Pins;

// Sets `overloadable` and `needs_pin`, and renames a newcomer whose own name is a pinned
// operator's shared one. It takes all the operators, so that a subset spells each as the whole
// does.
void share_names(const Namer *namer, Pins pins, Functions operators);

#endif
