#include "emit/host.h"

#include "emit/helpers.h"
#include "emit/lua_ir.h"
#include "emit/marks.h"
#include "emit/template.h"

#include <lauxlib.h>
#include <lualib.h>

// These reach outside, swallow errors, or give results that differ between runs.
static const char *const HIDDEN_GLOBALS[] = {"collectgarbage", "dofile", "load",  "loadfile",
                                             "pcall",          "warn",   "xpcall"};

static Host *host_of(lua_State *lua) {
  return lua_touserdata(lua, lua_upvalueindex(1));
}

// A copy of a bundled target still finds what that shares with its neighbours in `bundled`.
static const char *find_in(const Host *host, const char *folder, const char *bundled,
                           const char *path) {
  Arena *arena = host->context->arena;
  const char *own = path_join(arena, folder, path);
  if (!starts_with(path, "../") || is_file(own) || is_folder(own))
    return own;
  const char *shared =
      format(arena, "%s/%s/%s", host->context->data, bundled, path + strlen("../"));
  return is_file(shared) || is_folder(shared) ? shared : own;
}

static const char *in_target(lua_State *lua, const char *path) {
  return find_in(host_of(lua), host_of(lua)->spec->folder, "targets", path);
}

// Chunks are named by a number, because Lua cuts a long name short in its messages.
static void load_chunk(lua_State *lua, Host *host, const char *code, const char *path) {
  const char *label = format(host->context->arena, "=chunk%zu", host->sources.count);
  map_put(host->context->arena, &host->sources, label + 1, path);
  if (luaL_loadbufferx(lua, code, strlen(code), label, "t") != LUA_OK)
    lua_error(lua);
}

void run_lua_file(lua_State *lua, Host *host, const char *path) {
  const char *code = read_text(host->context, path);
  if (!code) {
    give_up(lua);
    return;
  }
  load_chunk(lua, host, code, path);
  lua_call(lua, 0, 1);
}

static int host_require(lua_State *lua) {
  const char *path = in_target(lua, lua_pushfstring(lua, "%s.lua", luaL_checkstring(lua, 1)));
  if (!is_file(path))
    return luaL_error(lua, "there is no file %s", path);
  run_lua_file(lua, host_of(lua), path);
  return 1;
}

static int host_read(lua_State *lua) {
  const char *path = in_target(lua, luaL_checkstring(lua, 1));
  if (!is_file(path))
    return luaL_error(lua, "there is no file %s", path);
  const char *text = read_text(host_of(lua)->context, path);
  if (!text)
    return give_up(lua);
  // The output must not depend on how git checked the target out.
  if (ends_with(path, ".bat") || ends_with(path, ".cmd"))
    lua_pushstring(lua, text);
  else
    luaL_gsub(lua, text, "\r\n", "\n");
  return 1;
}

static void add_files(lua_State *lua, const char *folder) {
  Arena *arena = host_of(lua)->context->arena;
  Strings names = list_folder(arena, in_target(lua, folder));
  EACH (name, names) {
    const char *path = path_join(arena, folder, *name);
    if (is_folder(in_target(lua, path))) {
      add_files(lua, path);
    } else if (!ends_with(path, "~")) {
      lua_pushstring(lua, path);
      lua_rawseti(lua, -2, luaL_len(lua, -2) + 1);
    }
  }
}

static int host_files(lua_State *lua) {
  const char *folder = luaL_checkstring(lua, 1);
  if (!is_folder(in_target(lua, folder)))
    return luaL_error(lua, "there is no folder %s", in_target(lua, folder));
  lua_newtable(lua);
  add_files(lua, folder);
  return 1;
}

static int host_emit(lua_State *lua) {
  Host *host = host_of(lua);
  Arena *arena = host->context->arena;
  size_t length;
  const char *path = format(arena, "%s", luaL_checkstring(lua, 1));
  const char *content = luaL_checklstring(lua, 2, &length);
  if (!host->output)
    return luaL_error(lua, "emit works only inside the target's 'generate'");
  if (!path_stays_inside(path) || *path == '#' || same(path, MANIFEST_FILE))
    return luaL_error(lua, "'%s' is not a path inside the output folder", path);
  // Some file systems ignore case.
  const char *folded = format(arena, "/%s", lower_case(arena, path));
  if (map_put(arena, &host->output->by_path, folded, path))
    return luaL_error(lua, "the file '%s' is emitted twice", path);
  Bytes marked = with_mark(arena, syntax_of(arena, host->syntaxes, path), (Bytes){content, length});
  if (marked.data == content) // which is Lua's
    marked.data = copy_bytes(arena, content, length);
  add_file(arena, host->output, output_file(path, marked));
  return 0;
}

static int put(lua_State *lua) {
  for (int i = 1, count = lua_gettop(lua); i <= count; i++) {
    size_t length;
    const char *text = lua_tolstring(lua, i, &length);
    if (!text)
      return luaL_error(lua, "the value of ${...} number %d on this line is %s, not text", i / 2,
                        lua_istable(lua, i) ? "a table" : luaL_tolstring(lua, i, NULL));
    text_add_bytes(&host_of(lua)->rendered, text, length);
  }
  return 0;
}

static const char *find_template(lua_State *lua, const char *name) {
  const TargetSpec *spec = host_of(lua)->spec;
  Arena *arena = host_of(lua)->context->arena;
  const char *file = format(arena, "%s.tmpl", name);
  if (spec->overrides && is_file(path_join(arena, spec->overrides, file)))
    return path_join(arena, spec->overrides, file);
  const char *path = find_in(host_of(lua), spec->templates, "templates", file);
  if (!is_file(path))
    luaL_error(lua, "there is no template %s in %s%s", file, spec->templates,
               near_miss(arena, file, list_folder(arena, spec->templates)));
  return path;
}

// Compiled templates are kept in the second upvalue.
static void push_template(lua_State *lua, const char *name) {
  Host *host = host_of(lua);
  if (lua_getfield(lua, lua_upvalueindex(2), name) != LUA_TNIL)
    return;
  lua_pop(lua, 1);
  const char *path = find_template(lua, name), *source = read_text(host->context, path);
  const char *code = source ? compile_template(host->context, source, path) : NULL;
  if (!code) {
    give_up(lua);
    return;
  }
  load_chunk(lua, host, code, path);
  lua_pushvalue(lua, -1);
  lua_setfield(lua, lua_upvalueindex(2), name);
}

// render(name, variables): a template sees its variables, and then the globals.
static int host_render(lua_State *lua) {
  Host *host = host_of(lua);
  const char *name = luaL_checkstring(lua, 1);
  lua_settop(lua, 2);
  push_template(lua, name);
  lua_newtable(lua);
  if (!lua_isnil(lua, 2)) {
    luaL_checktype(lua, 2, LUA_TTABLE);
    for (lua_pushnil(lua); lua_next(lua, 2); lua_rawset(lua, -4)) {
      lua_pushvalue(lua, -2);
      lua_insert(lua, -2);
    }
  }
  luaL_setmetatable(lua, "template variables");
  lua_pushlightuserdata(lua, host);
  lua_pushcclosure(lua, put, 1);
  size_t start = host->rendered.length;
  lua_call(lua, 2, 0);
  lua_pushlstring(lua, text_string(&host->rendered) + start, host->rendered.length - start);
  host->rendered.length = start;
  return 1;
}

static int host_print(lua_State *lua) {
  for (int i = 1, count = lua_gettop(lua); i <= count; i++)
    fprintf(host_of(lua)->context->err, "%s%c", luaL_tolstring(lua, i, NULL),
            i < count ? '\t' : '\n');
  return 0;
}

static int refuse_global(lua_State *lua) {
  return luaL_error(lua, "'%s' would be a global; declare it with 'local'",
                    luaL_tolstring(lua, 2, NULL));
}

static void seal_globals(lua_State *lua, Host *host) {
  lua_pushglobaltable(lua);
  make_strict(lua, host->context->arena, "name");
  lua_getmetatable(lua, -1);
  lua_pushcfunction(lua, refuse_global);
  lua_setfield(lua, -2, "__newindex");
  luaL_newmetatable(lua, "template variables");
  lua_pushglobaltable(lua);
  lua_setfield(lua, -2, "__index");
  lua_pushcfunction(lua, refuse_global);
  lua_setfield(lua, -2, "__newindex");
  lua_pop(lua, 3);
}

void open_host(lua_State *lua, Host *host) {
  static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                       {LUA_MATHLIBNAME, luaopen_math},
                                       {LUA_STRLIBNAME, luaopen_string},
                                       {LUA_TABLIBNAME, luaopen_table},
                                       {LUA_UTF8LIBNAME, luaopen_utf8}};
  static const luaL_Reg functions[] = {
      {"emit", host_emit}, {"files", host_files},   {"print", host_print},
      {"read", host_read}, {"render", host_render}, {"require", host_require},
      {NULL, NULL}};
  for (size_t i = 0; i < COUNT(libraries); i++) {
    luaL_requiref(lua, libraries[i].name, libraries[i].func, 1);
    lua_pop(lua, 1);
  }
  for (size_t i = 0; i < COUNT(HIDDEN_GLOBALS); i++) {
    lua_pushnil(lua);
    lua_setglobal(lua, HIDDEN_GLOBALS[i]);
  }
  lua_pushglobaltable(lua);
  lua_pushlightuserdata(lua, host);
  lua_newtable(lua);
  luaL_setfuncs(lua, functions, 2);
  add_helpers(lua);
  run_lua_file(lua, host, host->helpers);
  lua_pop(lua, 2);
  seal_globals(lua, host);
}
