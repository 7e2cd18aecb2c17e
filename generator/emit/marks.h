// Telling people, linters and git that a file is generated.
#pragma once

#include "emit/output.h"
#include "emit/syntax.h"

// Does the head of this text say that atenbind wrote it?
bool is_marked(Arena *arena, const char *text);

// The content with its language's mark, if the file can hold a comment.
Bytes with_mark(Arena *arena, const Syntax *syntax, Bytes content);

// Leaves out a README or a licence where the folder has the user's own.
void spare_own_files(Context *context, Output *output);

// Adds a .gitattributes, which keeps git from changing line endings and folds the files in a
// review. It names each file, as the folder may hold hand-written ones too.
void add_attributes(Context *context, Output *output);
