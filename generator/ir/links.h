// How operators relate to each other: their variants, and their families of overloads.
#ifndef ATENBIND_IR_LINKS_H
#define ATENBIND_IR_LINKS_H

#include "ir/ir.h"

// These name only operators in the list, so a subset has no dangling link.
void link_operators(Arena *arena, Functions operators);

// Judges by all the operators, so that a subset spells each as the whole binding does.
void find_overloadable(Arena *arena, Functions operators);

#endif
