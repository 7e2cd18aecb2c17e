// The helpers that run for every function of every target. targets/helpers.lua has the others.
#pragma once

#include <lua.h>

// Adds them to the table on top of the stack.
void add_helpers(lua_State *lua);
