#include "cli/docs_manual.h"

#include "base/files.h"

void add_page(Arena *arena, Output *output, const char *path, const char *text) {
  add_file(arena, output, output_file(path, (Bytes){text, strlen(text)}));
}

// A link out of the manual leads to atenbind's sources, which the site lacks. Its text stays.
static const char *without_outer_links(Arena *arena, const char *page) {
  Text text = {.arena = arena};
  for (const char *middle; (middle = strstr(page, "](../")) && strchr(middle, ')');) {
    const char *open = middle;
    while (open > page && *open != '[')
      open--;
    text_add_bytes(&text, page, (size_t)(open - page));
    text_add_bytes(&text, open + 1, (size_t)(middle - open - 1));
    page = strchr(middle, ')') + 1;
  }
  text_add(&text, page);
  return text_string(&text);
}

// The manual's index has a heading for each kind of reader, and a list item for each page.
static void add_chapters(Arena *arena, const char *index, Text *contents) {
  Strings lines = split_lines(arena, index);
  EACH (line, lines) {
    const char *link = starts_with(*line, "- [") ? strstr(*line, "](") : NULL;
    if (starts_with(*line, "## "))
      text_printf(contents, "\n# %s\n\n", *line + strlen("## "));
    else if (link && link[2] != '.')
      text_printf(contents, "%.*s](manual/%.*s)\n", (int)(link - *line), *line,
                  (int)strcspn(link + 2, ")"), link + 2);
  }
}

const char *manual_folder(Context *context) {
  const char *in_checkout = path_join(context->arena, context->data, "docs");
  return is_folder(in_checkout) ? in_checkout
                                : path_join(context->arena, context->data, "../doc/atenbind/docs");
}

void add_manual(Context *context, Output *output, Text *contents) {
  Arena *arena = context->arena;
  const char *folder = manual_folder(context);
  const char *index = read_text(context, path_join(arena, folder, "index.md"));
  if (!index)
    return;
  add_chapters(arena, index, contents);
  Strings names = list_folder(arena, folder);
  EACH (name, names) {
    const char *path = path_join(arena, folder, *name),
               *copy = format(arena, "src/manual/%s", *name);
    const char *text = strstr(index, format(arena, "](%s)", *name)) || ends_with(*name, ".svg")
                           ? read_text(context, path)
                           : NULL;
    if (text)
      add_page(arena, output, copy, without_outer_links(arena, text));
  }
}
