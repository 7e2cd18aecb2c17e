#include "places.h"

#include "libtorch.h"

#include <dirent.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
  items[paths->count] = strdup(path);
  paths->count += items[paths->count] != NULL;
}

void atb_add_children(atb_paths *paths, const char *parent, const char *start, const char *rest) {
  struct dirent **entries = NULL;
  for (int i = 0, count = scandir(parent, &entries, NULL, alphasort); i < count; i++) {
    const char *name = entries[i]->d_name;
    char path[2 * LONGEST_PATH];
    snprintf(path, sizeof path, "%s/%s%s", parent, name, rest);
    if (*name != '.' && strncmp(name, start, strlen(start)) == 0 && access(path, F_OK) == 0)
      atb_add_path(paths, "%s", path);
    free(entries[i]);
  }
  free(entries);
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
  FILE *file = fopen(line, "re");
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
      add_lines(&listed, files.items[i], "", "/");
  for (int i = 0; i < listed.count; i++)
    atb_add_path(sites, "/%s", listed.items[i]);
  atb_free_paths(&files);
  atb_free_paths(&listed);
}

static void add_prefix(atb_paths *prefixes, atb_paths *sites, const char *prefix) {
  char lib[LONGEST_PATH];
  atb_paths found = {0};
  snprintf(lib, sizeof lib, "%s/lib", prefix);
  atb_add_path(prefixes, "%s", prefix);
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
  if (borrows.count && homes.count && *homes.items[0] == '/') {
    *strrchr(homes.items[0], '/') = '\0';
    add_prefix(prefixes, sites, homes.items[0]);
  }
  atb_free_paths(&borrows);
  atb_free_paths(&homes);
}
