// The helpers that run for every function of every target. targets/helpers.lua has the others.
#ifndef ATENBIND_EMIT_HELPERS_H
#define ATENBIND_EMIT_HELPERS_H

#include <lua.h>

// Adds them to the table on top of the stack.
void add_helpers(lua_State *lua);

#endif
