// A template is refused with an error, or its Lua has as many lines. Text with no Lua in it must
// compile.
#include "harness.h"

#include "emit/template.h"

#include <lauxlib.h>

static void fuzz(Context *context, const char *text) {
  const char *code = compile_template(context, text, "fuzz");
  require(!code == (context->errors > 0));
  if (!code)
    return;
  size_t lines = 1, wanted = split_lines(context->arena, text).count;
  for (const char *c = code; *c; c++)
    lines += *c == '\n';
  require(lines == wanted || !wanted);
  lua_State *lua = luaL_newstate();
  require(luaL_loadstring(lua, code) == LUA_OK || strstr(text, "${") || strstr(text, "% "));
  lua_close(lua);
}
