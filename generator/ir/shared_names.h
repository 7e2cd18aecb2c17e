// Which overloads may also be called by their family's name, as F# and Swift offer. An operator
// that has the name is pinned, and one that is not yields wherever a call could fit both.
#pragma once

#include "ir/names.h"

// Sets `overloadable` and `needs_pin`, and renames a new operator whose own name is a pinned
// operator's shared one. It takes all the operators, so that a subset spells each as the whole
// does.
void share_names(const Namer *namer, Strings pins, Functions operators);
