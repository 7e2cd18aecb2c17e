// The C ABI of each type and function, which is the same for every language.
#pragma once

#include "ir/ir.h"

void name_c_types(Arena *arena, Type *type);

// Sets a function's id, symbol and C signature. Its name and parameters must be final.
void define_abi(Arena *arena, Function *function);
