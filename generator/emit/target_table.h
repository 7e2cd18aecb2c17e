// Reads the table that a target.lua returns, at the index `table`. A mistake raises a Lua error.
#pragma once

#include "emit/host.h"

void check_interface(lua_State *lua, Arena *arena, int table);
Callers read_callers(lua_State *lua, Arena *arena, int table);
unsigned read_features(lua_State *lua, Arena *arena, int table);

// Fills the global `settings` from the table's defaults and the configuration.
void apply_settings(lua_State *lua, const Host *host, int table);
