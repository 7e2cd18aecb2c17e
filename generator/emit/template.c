#include "emit/template.h"

static void add_literal_byte(Text *lua, char byte) {
  if (byte == '"' || byte == '\\' || (unsigned char)byte < ' ')
    text_printf(lua, "\\%03d", byte);
  else
    text_add_bytes(lua, &byte, 1);
}

// The brace that closes an expression, passing over nested braces and Lua's quoted strings.
static const char *expression_end(const char *at) {
  int depth = 0;
  for (char quote = 0; *at; at++) {
    if (quote && *at == '\\' && at[1])
      at++;
    else if (quote)
      quote = (char)(*at == quote ? 0 : quote);
    else if (*at == '"' || *at == '\'')
      quote = *at;
    else if (*at == '{')
      depth++;
    else if (*at == '}' && !depth--)
      return at;
  }
  return NULL;
}

static void compile_text(Context *context, Text *lua, const char *line, Location where) {
  text_add(lua, "_put(\"");
  for (const char *at = line + starts_with(line, "%%"); *at;) {
    if (starts_with(at, "$${")) {
      text_add(lua, "${");
      at += 3;
    } else if (starts_with(at, "${")) {
      const char *end = expression_end(at + 2);
      if (!end || end == at + 2 + strspn(at + 2, " \t")) {
        where.column = (int)(at - line) + 1;
        error_at(context, where, "this '${' is %s; write '$${' for those characters themselves",
                 end ? "empty" : "not closed on its line");
        show_caret(context, line, (size_t)(at - line));
        break;
      }
      text_printf(lua, "\", (%.*s), \"", (int)(end - at - 2), at + 2);
      at = end + 1;
    } else {
      add_literal_byte(lua, *at++);
    }
  }
  text_add(lua, "\\n\");");
}

const char *compile_template(Context *context, const char *source, const char *path) {
  int errors = context->errors;
  Text lua = {.arena = context->arena};
  text_add(&lua, "local _ENV, _put = ...; ");
  Strings lines = split_lines(context->arena, source);
  for (size_t i = 0; i < lines.count; i++) {
    const char *line = lines.items[i];
    text_add(&lua, i ? "\n" : "");
    if (same(line, "%") || starts_with(line, "% "))
      text_add(&lua, line + 1);
    else
      compile_text(context, &lua, line, (Location){path, (int)i + 1, 1});
  }
  return context->errors > errors ? NULL : text_string(&lua);
}
