// How operators relate to each other: their variants, and their families of overloads.
#pragma once

#include "ir/ir.h"

// These name only operators in the list, so a subset has no dangling link.
void link_operators(Arena *arena, Functions operators);

void drop_operator(Arena *arena, Api *api, const Function *dropped);
