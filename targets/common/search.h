// Where a portable package looks for the shim. `atenbind doctor` runs this very code, and F#'s
// Loader.fs follows it word for word.
#ifndef ATENBIND_SEARCH_H
#define ATENBIND_SEARCH_H

#include "../shim/system/loading.h"

#include <stdarg.h>

#define SHIM_FILE OWN_LIBRARY("atenbind")

typedef struct {
  void *library;
  const char *place;             // where it was found
  char report[4 * LONGEST_PATH]; // if it was not, what was tried and what to do
} Search;

SYS_PRINTF(2, 3) static void report(Search *search, const char *pattern, ...) {
  size_t used = strlen(search->report);
  va_list arguments;
  va_start(arguments, pattern);
  vsnprintf(search->report + used, sizeof search->report - used, pattern, arguments);
  va_end(arguments);
}

// Tries the file whose path is the three parts.
static void try_file(Search *search, const char *place, const char *a, const char *b,
                     const char *c) {
  char path[3 * LONGEST_PATH], cause[LONGEST_PATH];
  if (search->library)
    return;
  snprintf(path, sizeof path, "%s%s%s", a, b, c);
  search->library = sys_load(path, SYS_LOCAL_NOW, cause);
  search->place = place;
  if (!search->library)
    report(search, "\n  %s: %s", place, cause);
}

static void try_beside_executable(Search *search) {
  char path[LONGEST_PATH];
  if (sys_executable(path))
    try_file(search, "beside the executable", sys_to_folder(path), "/", SHIM_FILE);
  else
    report(search, "\n  beside the executable: its path is not known");
}

typedef struct {
  Search *search;
  const char *place, *lib;
} Prefix;

// conda also has links such as python3.1, which would only repeat a place.
static void try_python(const char *name, void *data) {
  const Prefix *prefix = (const Prefix *)data;
  char path[2 * LONGEST_PATH], real[LONGEST_PATH];
  snprintf(path, sizeof path, "%s%s", prefix->lib, name);
  if (strncmp(name, "python3", strlen("python3")) == 0 && sys_real_path(path, real) &&
      strcmp(strrchr(real, '/') + 1, name) == 0)
    try_file(prefix->search, prefix->place, path, "", "/site-packages/atenbind/lib/" SHIM_FILE);
}

// The wheel's place in a prefix, and then meson's.
static void try_prefix(Search *search, const char *name) {
  char prefix[LONGEST_PATH], lib[LONGEST_PATH + 8];
  if (search->library)
    return;
  if (!sys_is_absolute(sys_variable(name, prefix))) {
    report(search, "\n  %s: it is not %s", name, *prefix ? "an absolute path" : "set");
    return;
  }
  snprintf(lib, sizeof lib, "%s/lib/", prefix);
  if (IS_WINDOWS)
    try_file(search, name, prefix, "", "/Lib/site-packages/atenbind/lib/" SHIM_FILE);
  else
    sys_each_child(lib, try_python, &(Prefix){search, name, lib});
  try_file(search, name, lib, "", SHIM_FILE);
}

// macOS always looks in the current folder. Linux does if the library path has a relative entry,
// which an empty one is. Windows is told not to.
static bool system_would_use_current_folder(void) {
#ifdef __APPLE__
  return sys_exists(SHIM_FILE);
#else
  char list[LONGEST_PATH];
  const char *entry = sys_variable(LIBRARY_PATH, list);
  for (bool more = *entry != '\0'; more; entry += strcspn(entry, ":;") + 1) {
    char path[LONGEST_PATH];
    int length = (int)strcspn(entry, ":;");
    snprintf(path, sizeof path, "./%.*s/" SHIM_FILE, length, entry);
    if (*entry != '/' && sys_exists(path))
      return true;
    more = entry[length] != '\0';
  }
  return false;
#endif
}

// `wheel` is the shim's requirement for pip, or "" if the package's maintainer publishes none.
static void search_for_shim(Search *search, const char *wheel) {
  report(search, "cannot load the shim, " SHIM_FILE ". Tried:");
  char file[LONGEST_PATH];
  if (*sys_variable("ATENBIND_LIBRARY",
                    file)) { // whoever names a file does not want another one in its place
    try_file(search, "ATENBIND_LIBRARY", file, "", "");
  } else {
    report(search, "\n  ATENBIND_LIBRARY: it is not set");
    try_beside_executable(search);
    try_prefix(search, "VIRTUAL_ENV");
    try_prefix(search, "CONDA_PREFIX");
    if (system_would_use_current_folder())
      report(search, "\n  the system's loader: not asked, since it would use the current folder");
    else
      try_file(search, "the system's loader", SHIM_FILE, "", "");
  }
  report(search, "\nActivate the virtualenv or conda environment that has PyTorch, and run:\n  ");
  if (*wheel && IS_WINDOWS)
    report(search, "pip install \"%s\"", wheel);
  else if (*wheel)
    report(search, "pip install '%s' \"$(pip list --format=freeze | grep ^torch==)\"", wheel);
  else
    report(search, "pip install meson-python ninja && pip install --no-build-isolation out/c");
  report(search, "\nOr set ATENBIND_LIBRARY to the shim's file.");
}

#endif
