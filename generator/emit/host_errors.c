// Turns a Lua error into a diagnostic that points into the target's own files.
#include "emit/host.h"
#include "emit/lua_ir.h"

int give_up(lua_State *lua) {
  lua_pushboolean(lua, false);
  return lua_error(lua);
}

// Lua starts a message with `chunk:line: `. Returns the rest, and the place if it is the target's.
static const char *split_place(const Host *host, const char *message, Location *where) {
  size_t length = strcspn(message, ":");
  const char *path = map_get(&host->sources, copy_bytes(host->context->arena, message, length));
  if (!path || !message[length])
    return message;
  char *rest;
  int line = (int)strtol(message + length + 1, &rest, 10);
  if (!same(path, host->helpers))
    *where = (Location){path, line, 1};
  return rest + strspn(rest, ": ");
}

static const char *function_in_frame(lua_State *lua, const lua_Debug *frame) {
  const char *name = NULL;
  for (int i = 1; lua_getlocal(lua, frame, i); i++) {
    const char *found = function_name_at(lua, -1);
    name = found ? found : name;
    lua_pop(lua, 1);
  }
  return name;
}

// An unclosed block is found at the end of the file, but it is mended where it starts.
static const char *explain_syntax(Arena *arena, const char *message, Location *where) {
  const char *opened = strstr(message, " at line ");
  if (!starts_with(message, "'end' expected") || !opened)
    return message;
  where->line = (int)strtol(opened + strlen(" at line "), NULL, 10);
  return format(arena, "this block is not closed: %s", message);
}

static void blame(Host *host, const char *owner) {
  const char *name = owner && strrchr(owner, ' ') ? strrchr(owner, ' ') + 1 : owner;
  EACH (function, host->api->operators)
    if (name && same((*function)->schema->name, name))
      PUSH(host->context->arena, host->blamed, *function);
}

static const char *text_field(lua_State *lua, const char *key) {
  lua_pushstring(lua, key);
  return lua_rawget(lua, 1) == LUA_TSTRING ? lua_tostring(lua, -1) : NULL;
}

static int report(lua_State *lua) {
  Host *host = lua_touserdata(lua, lua_upvalueindex(1));
  if (lua_isboolean(lua, 1))
    return 1;
  Location where = NOWHERE;
  // A table, as targets/helpers.lua raises it, says that one function cannot be bound.
  bool unbound = lua_istable(lua, 1);
  const char *message = unbound ? text_field(lua, "message") : lua_tostring(lua, 1);
  const char *function = NULL;
  message = split_place(host, message ? message : "an error that is not text was raised", &where);
  message = explain_syntax(host->context->arena, message, &where);
  lua_Debug frame;
  for (int level = 1; lua_getstack(lua, level, &frame) && lua_getinfo(lua, "Sl", &frame); level++) {
    const char *path = map_get(&host->sources, frame.short_src);
    if (!where.file && path && !same(path, host->helpers))
      where = (Location){path, frame.currentline, 1};
    if (!function)
      function = function_in_frame(lua, &frame);
  }
  if (!where.file)
    where.file = path_join(host->context->arena, host->spec->folder, "target.lua");
  if (unbound && host->output && host->context->keep_going) {
    const char *owner = text_field(lua, "owner");
    blame(host, owner);
    blame(host, text_field(lua, "rival"));
    if (!host->blamed.count)
      blame(host, function);
    host->reason = format(host->context->arena, "%s", message);
  }
  if (!host->blamed.count)
    error_at(host->context, where, "%s%s", message,
             function ? format(host->context->arena, " (while rendering '%s')", function) : "");
  lua_pushboolean(lua, false);
  return 1;
}

bool call_protected(lua_State *lua, Host *host, lua_CFunction work, void *argument) {
  lua_settop(lua, 0);
  lua_pushlightuserdata(lua, host);
  lua_pushcclosure(lua, report, 1);
  lua_pushcfunction(lua, work);
  lua_pushlightuserdata(lua, argument);
  int status = lua_pcall(lua, 1, 0, 1);
  if (status != LUA_OK && !lua_isboolean(lua, -1))
    error_at(host->context, IN_FILE(host->spec->folder), "the target failed: %s",
             lua_tostring(lua, -1));
  return status == LUA_OK;
}
