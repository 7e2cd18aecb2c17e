// atenbind new-target: copies the starter target, under a new name.
#include "base/files.h"
#include "cli/commands.h"
#include "cli/targets.h"

static const char PLACEHOLDER[] = "STARTER";

static const char *rename_in(Arena *arena, const char *source, const char *name) {
  Text text = {.arena = arena};
  for (const char *found; (found = strstr(source, PLACEHOLDER));) {
    text_add_bytes(&text, source, (size_t)(found - source));
    text_add(&text, name);
    source = found + strlen(PLACEHOLDER);
  }
  text_add(&text, source);
  return text_string(&text);
}

static void copy_folder(Context *context, const char *from, const char *to, const char *name) {
  Arena *arena = context->arena;
  Strings entries = list_folder(arena, from);
  EACH (entry, entries) {
    const char *source = path_join(arena, from, *entry), *copy = path_join(arena, to, *entry),
               *text;
    if (is_folder(source))
      copy_folder(context, source, copy, name);
    else if (!context->errors && (text = read_text(context, source)))
      write_file(context, copy, rename_in(arena, text, name));
  }
}

int run_new_target(Context *context, const Options *options) {
  const char *name = options->operands.items[0];
  const char *folder = path_join(context->arena, options->output ? options->output : ".", name);
  bool valid = is_lower(*name) || is_upper(*name);
  for (const char *c = name; *c; c++)
    valid = valid && (is_word(*c) || *c == '-');
  if (!valid)
    error_at(context, NOWHERE, "a target's name is a letter, then letters, digits, '_' or '-'");
  else if (is_file(folder) || list_folder(context->arena, folder).count)
    error_at(context, IN_FILE(folder), "this exists already; choose another name, or -o DIR");
  else
    copy_folder(context, path_join(context->arena, context->data, "templates/starter"), folder,
                name);
  if (context->errors)
    return EXIT_BAD_INPUT;
  fprintf(context->out, "Wrote %s. Try it with: atenbind generate --target %s%s\n", folder,
          strchr(folder, '/') ? "" : "./", folder);
  return EXIT_OK;
}
