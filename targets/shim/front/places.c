#include "places.h"

#include <stdarg.h>

void atb_add_path(atb_paths *paths, const char *pattern, ...) {
  char path[LONGEST_PATH];
  va_list arguments;
  va_start(arguments, pattern);
  vsnprintf(path, sizeof path, pattern, arguments);
  va_end(arguments);
  for (int i = 0; i < paths->count; i++)
    if (strcmp(paths->items[i], path) == 0)
      return;
  char **items = realloc(paths->items, ((size_t)paths->count + 1) * sizeof *items);
  if (!items)
    return;
  paths->items = items;
  char *copy = malloc(strlen(path) + 1);
  if (copy)
    items[paths->count++] = memcpy(copy, path, strlen(path) + 1);
}

typedef struct {
  atb_paths *paths;
  const char *parent, *start, *rest;
} Children;

static void add_child(const char *name, void *data) {
  const Children *wanted = data;
  char path[2 * LONGEST_PATH];
  snprintf(path, sizeof path, "%s/%s%s", wanted->parent, name, wanted->rest);
  if (*name != '.' && strncmp(name, wanted->start, strlen(wanted->start)) == 0 && sys_exists(path))
    atb_add_path(wanted->paths, "%s", path);
}

void atb_add_children(atb_paths *paths, const char *parent, const char *start, const char *rest) {
  sys_each_child(parent, add_child, &(Children){paths, parent, start, rest});
}

void atb_free_paths(atb_paths *paths) {
  while (paths->count)
    free(paths->items[--paths->count]);
  free(paths->items);
  paths->items = NULL;
}

// Adds what follows `start` on each line that begins with it.
static void add_lines(atb_paths *lines, const char *folder, const char *name, const char *start) {
  char line[2 * LONGEST_PATH];
  snprintf(line, sizeof line, "%s%s", folder, name);
  FILE *file = sys_open_text(line);
  while (file && fgets(line, sizeof line, file))
    if (strncmp(line, start, strlen(start)) == 0)
      atb_add_path(lines, "%.*s", (int)strcspn(line + strlen(start), "\r\n"), line + strlen(start));
  if (file)
    fclose(file);
}

// Python also searches the folders that a .pth file lists.
static void add_site(atb_paths *sites, const char *site) {
  atb_paths files = {0}, listed = {0};
  atb_add_path(sites, "%s", site);
  atb_add_children(&files, site, "", "");
  for (int i = 0; i < files.count; i++)
    if (strrchr(files.items[i], '.') && strcmp(strrchr(files.items[i], '.'), ".pth") == 0)
      add_lines(&listed, files.items[i], "", "");
  for (int i = 0; i < listed.count; i++)
    if (sys_is_absolute(listed.items[i]))
      atb_add_path(sites, "%s", listed.items[i]);
  atb_free_paths(&files);
  atb_free_paths(&listed);
}

static void add_prefix(atb_paths *prefixes, atb_paths *sites, const char *prefix) {
  char lib[LONGEST_PATH];
  atb_paths found = {0};
  snprintf(lib, sizeof lib, "%s/lib", prefix);
  atb_add_path(prefixes, "%s", prefix);
  if (IS_WINDOWS)
    atb_add_path(&found, "%s/Lib/site-packages", prefix);
  atb_add_children(&found, lib, "python3", "/site-packages");
  atb_add_children(&found, lib, "python3", "/dist-packages");
  for (int i = 0; i < found.count; i++)
    add_site(sites, found.items[i]);
  atb_free_paths(&found);
}

void atb_add_environment(atb_paths *prefixes, atb_paths *sites, const char *prefix) {
  atb_paths borrows = {0}, homes = {0};
  add_prefix(prefixes, sites, prefix);
  add_lines(&borrows, prefix, "/pyvenv.cfg", "include-system-site-packages = true");
  add_lines(&homes, prefix, "/pyvenv.cfg", "home = "); // the folder of the base's interpreter
  if (homes.count && sys_is_absolute(homes.items[0])) {
    const char *base = IS_WINDOWS ? homes.items[0] : sys_to_folder(homes.items[0]);
    if (borrows.count)
      add_prefix(prefixes, sites, base);
    else if (IS_WINDOWS) // for the DLLs that come with Python
      atb_add_path(prefixes, "%s", base);
  }
  atb_free_paths(&borrows);
  atb_free_paths(&homes);
}
