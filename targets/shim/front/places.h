// Lists of folders, and the ones that a Python environment keeps its packages in.
#ifndef ATENBIND_PLACES_H
#define ATENBIND_PLACES_H

#include "../system/loading.h"

typedef struct {
  char **items;
  int count;
} atb_paths;

// Adds a path, unless the list has it already.
SYS_PRINTF(2, 3) void atb_add_path(atb_paths *paths, const char *pattern, ...);

// Adds PARENT/NAME followed by `rest`, for each name there that starts with `start`.
void atb_add_children(atb_paths *paths, const char *parent, const char *start, const char *rest);

void atb_free_paths(atb_paths *paths);

// Adds a prefix and its folders of packages, and those of the Python that it borrows packages from.
void atb_add_environment(atb_paths *prefixes, atb_paths *sites, const char *prefix);

#endif
