#include "upgrade/usage.h"

#include "emit/lua_ir.h"
#include "ir/compare.h"

#include <lauxlib.h>

typedef struct {
  Arena *arena;
  lua_State *lua;
  bool declared; // the target has a `usage`
  Strings suffixes;
  const Function *function;
  Forms forms;
  const Enum *enumeration;
  const Member *member;
  const char *member_name;
} Reader;

// These read a field of the table on top of the stack.
static const char *get_text(const Reader *reader, const char *key, bool needed) {
  int type = lua_getfield(reader->lua, -1, key);
  if (type != LUA_TSTRING && (needed || lua_toboolean(reader->lua, -1)))
    luaL_error(reader->lua, "in the target's 'usage', '%s' must be text", key);
  const char *text =
      type == LUA_TSTRING ? format(reader->arena, "%s", lua_tostring(reader->lua, -1)) : NULL;
  lua_pop(reader->lua, 1);
  return text;
}

static bool get_flag(const Reader *reader, const char *key) {
  lua_getfield(reader->lua, -1, key);
  bool flag = lua_toboolean(reader->lua, -1);
  lua_pop(reader->lua, 1);
  return flag;
}

// Replaces the item on top of the stack by item `index` of the list under it, or pops both.
static bool next_item(lua_State *lua, int index, int type) {
  if (index > 1)
    lua_pop(lua, 1);
  if (lua_toboolean(lua, -1) && !lua_istable(lua, -1))
    luaL_error(lua, "the target's 'usage' has a %s in place of a list", luaL_typename(lua, -1));
  if (!lua_istable(lua, -1) || index > (int)lua_rawlen(lua, -1)) {
    lua_pop(lua, 1);
    return false;
  }
  if (lua_rawgeti(lua, -1, index) != type)
    luaL_error(lua, "a list in the target's 'usage' has a %s in place of a %s",
               luaL_typename(lua, -1), lua_typename(lua, type));
  return true;
}

static Strings get_texts(const Reader *reader, const char *key) {
  Strings texts = {0};
  lua_getfield(reader->lua, -1, key);
  for (int i = 1; next_item(reader->lua, i, LUA_TSTRING); i++)
    PUSH(reader->arena, texts, format(reader->arena, "%s", lua_tostring(reader->lua, -1)));
  return texts;
}

static const char *get_record_name(const Reader *reader, const char *key, const char *field) {
  bool is_record = lua_getfield(reader->lua, -1, key) == LUA_TTABLE;
  const char *name = is_record ? get_text(reader, field, true) : "";
  lua_pop(reader->lua, 1);
  return name;
}

static Slot read_slot(const Reader *reader) {
  check_keys(reader->lua, reader->arena, lua_gettop(reader->lua),
             "parameter type label positional accepts coerces");
  Slot slot = {find_parameter(reader->function, get_record_name(reader, "parameter", "name")),
               .type = get_text(reader, "type", true)};
  slot.label = get_text(reader, "label", false);
  slot.positional = get_flag(reader, "positional") || !slot.label;
  slot.accepts = get_texts(reader, "accepts");
  slot.coerces = get_texts(reader, "coerces");
  return slot;
}

static Returned read_returned(const Reader *reader) {
  check_keys(reader->lua, reader->arena, lua_gettop(reader->lua), "result type label");
  Returned returned = {.type = get_text(reader, "type", true)};
  returned.label = get_text(reader, "label", false);
  const char *name = get_record_name(reader, "result", "short_name");
  EACH (result, reader->function->results)
    if (same(result->short_name, name))
      returned.result = result;
  return returned;
}

static const Form *read_form(const Reader *reader) {
  lua_State *lua = reader->lua;
  check_keys(lua, reader->arena, lua_gettop(lua),
             "name also arguments results is_method inline_labels ordered_labels yields");
  Form *form = NEW(reader->arena, Form);
  form->function = reader->function;
  form->name = get_text(reader, "name", true);
  form->also = get_texts(reader, "also");
  form->is_method = get_flag(reader, "is_method");
  form->inline_labels = get_flag(reader, "inline_labels");
  form->ordered_labels = get_flag(reader, "ordered_labels");
  form->yields = get_flag(reader, "yields");
  lua_getfield(lua, -1, "arguments");
  for (int i = 1; next_item(lua, i, LUA_TTABLE); i++)
    PUSH(reader->arena, form->arguments, read_slot(reader));
  lua_getfield(lua, -1, "results");
  for (int i = 1; next_item(lua, i, LUA_TTABLE); i++)
    PUSH(reader->arena, form->results, read_returned(reader));
  return form;
}

static int ask_calls(lua_State *lua) {
  Reader *reader = lua_touserdata(lua, 1);
  push_entry(lua, "usage");
  lua_getfield(lua, -1, "calls");
  push_record(lua, reader->function);
  lua_call(lua, 1, 1);
  for (int i = 1; next_item(lua, i, LUA_TTABLE); i++)
    PUSH(reader->arena, reader->forms, read_form(reader));
  return 0;
}

static int ask_member(lua_State *lua) {
  Reader *reader = lua_touserdata(lua, 1);
  if (push_entry(lua, "usage") != LUA_TTABLE || lua_getfield(lua, -1, "member") == LUA_TNIL)
    return 0;
  push_record(lua, reader->enumeration);
  push_record(lua, reader->member);
  lua_call(lua, 2, 1);
  if (lua_type(lua, -1) != LUA_TSTRING)
    return luaL_error(lua, "in the target's 'usage', 'member' must return text");
  reader->member_name = format(reader->arena, "%s", lua_tostring(lua, -1));
  return 0;
}

static int ask_sources(lua_State *lua) {
  Reader *reader = lua_touserdata(lua, 1);
  reader->lua = lua;
  int type = push_entry(lua, "usage");
  if (type == LUA_TNIL)
    return 0;
  if (type != LUA_TTABLE || lua_getfield(lua, -1, "calls") != LUA_TFUNCTION)
    return luaL_error(lua, "the target's 'usage' must be a table with the function 'calls'");
  lua_pop(lua, 1);
  check_keys(lua, reader->arena, lua_gettop(lua), "sources calls member");
  reader->declared = true;
  reader->suffixes = split(reader->arena, get_text(reader, "sources", true), " ");
  return 0;
}

static void add_function(Usage *usage, Reader *reader, Target *target, const char *name) {
  Arena *arena = reader->arena;
  reader->forms = (Forms){0};
  if (!reader->declared)
    reader->forms = guess_forms(arena, target, reader->function, name);
  else if (!ask_target(target, ask_calls, reader))
    return;
  Spelling *spelling = NEW(arena, Spelling);
  *spelling = (Spelling){name, reader->forms};
  map_put(arena, &usage->functions, reader->function->schema->name, spelling);
  EACH (form, reader->forms) {
    Forms *namesakes = map_get(&usage->by_name, (*form)->name);
    if (!namesakes)
      map_put(arena, &usage->by_name, (*form)->name, namesakes = NEW(arena, Forms));
    PUSH(arena, *namesakes, *form);
    PUSH(arena, usage->forms, *form);
  }
}

static void add_members(Context *context, Usage *usage, Reader *reader, Target *target) {
  EACH (enumeration, target_view(target)->enums)
    EACH (member, (*enumeration)->members) {
      reader->enumeration = *enumeration;
      reader->member = member;
      reader->member_name = member->qualified_name;
      if (!context->errors && ask_target(target, ask_member, reader))
        map_put(context->arena, &usage->members,
                format(context->arena, "%s.%s", (*enumeration)->name, member->name),
                reader->member_name);
    }
}

Usage read_usage(Context *context, const TargetSpec *spec, const Api *api) {
  Usage usage = {0};
  Reader reader = {.arena = context->arena};
  Target *target = context->errors ? NULL : open_target(context, spec, api);
  if (target && ask_target(target, ask_sources, &reader)) {
    usage.suffixes = reader.suffixes;
    const Functions lists[] = {api->operators, target_view(target)->runtime};
    for (size_t i = 0; i < COUNT(lists); i++)
      EACH (function, lists[i]) {
        // The rest of the runtime is the same for every libtorch.
        bool varies = (*function)->origin != ORIGIN_RUNTIME || (*function)->is_fallback;
        reader.function = *function;
        const char *name =
            varies && !context->errors ? spell_function(target, "name", *function) : NULL;
        if (name)
          add_function(&usage, &reader, target, name);
      }
    add_members(context, &usage, &reader, target);
  }
  close_target(target);
  return usage;
}
