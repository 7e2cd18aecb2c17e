// What `atenbind show` says of a class of handles or an enum.
#pragma once

#include "ir/ir.h"

// Adds lines to the text, with the label beside the first. Nothing is added for "".
void add_labelled(Text *text, const char *label, const char *lines);

// Its sentence, and its methods or members. NULL if no type has that name.
const char *describe_type(Arena *arena, const Api *api, const char *name);

// As Python writes it.
const char *spell_default(Arena *arena, const Default *value);
