// The IR as Lua tables. An absent value is `false`, so that an unknown field can be an error.
#pragma once

#include "ir/ir.h"

#include <lua.h>

void push_api(lua_State *lua, Arena *arena, const Api *api);

// Pushes a function that is not the API's, but has its types.
void push_function(lua_State *lua, Arena *arena, const Function *function);

// Makes the global `api` list only the runtime functions, types and objects of `view`.
void narrow_api(lua_State *lua, Arena *arena, const Api *view);

void push_strings(lua_State *lua, Strings strings);

// Pushes the table that push_api made for a record.
void push_record(lua_State *lua, const void *record);

// The operator's name if the value at `index` is a function's record, and NULL otherwise.
const char *function_name_at(lua_State *lua, int index);

// Makes reading an unknown key of the table on top of the stack an error. `noun` completes
// "unknown ...": `global`, `setting`.
void make_strict(lua_State *lua, Arena *arena, const char *noun);

// Gives the records of `api`, which have been pushed, the names that its operators have in
// `renamed`.
void rename_functions(lua_State *lua, Arena *arena, const Api *api, const Api *renamed);
