// Where a portable package looks for the shim. `atenbind doctor` runs this very code, and F#'s
// Loader.fs follows it word for word.
#ifndef ATENBIND_SEARCH_H
#define ATENBIND_SEARCH_H

#include "../shim/system/loading.h"

#include <stdarg.h>

#define SHIM_FILE OWN_LIBRARY("atenbind")

typedef struct Search Search;

// The first four are the caller's to set. A text is "" if the package has no such thing.
struct Search {
  const char *runtime;   // this system's folder below the user's cache
  const char *installer; // the command that fills that folder
  const char *wheel;     // the shim's requirement for pip
  // Why a shim that has loaded is of no use, as when its libtorch is missing; or else NULL.
  const char *(*refusal)(Search *search, void *library);
  void *library;
  const char *place;             // where it was found
  char report[8 * LONGEST_PATH]; // if it was not, what was tried and what to do
};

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
  void *library = sys_load(path, SYS_LOCAL_NOW, cause);
  const char *refusal = library ? search->refusal(search, library) : NULL;
  search->library = refusal ? NULL : library;
  search->place = place;
  if (refusal)
    report(search, "\n  %s: %s is there, but %s", place, path, refusal);
  else if (!library)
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

// Where the installers put the runtime: the folder that Go calls UserCacheDir.
static void try_cache(Search *search) {
  char root[LONGEST_PATH], folder[2 * LONGEST_PATH];
  const char *below = "";
#ifdef __APPLE__
  sys_variable("HOME", root);
  below = "/Library/Caches";
#else
  if (!*sys_variable(IS_WINDOWS ? "LOCALAPPDATA" : "XDG_CACHE_HOME", root) && !IS_WINDOWS) {
    sys_variable("HOME", root);
    below = "/.cache";
  }
#endif
  snprintf(folder, sizeof folder, "%s%s/", root, below);
  if (sys_is_absolute(root))
    try_file(search, "the user's cache", folder, search->runtime, "/" SHIM_FILE);
  else
    report(search, "\n  the user's cache: its folder is not known");
}

static void search_for_shim(Search *search) {
  report(search, "cannot load the shim, " SHIM_FILE ". Tried:");
  char file[LONGEST_PATH];
  if (*sys_variable("ATENBIND_LIBRARY", file)) {
    // Whoever names a file does not want another one in its place.
    try_file(search, "ATENBIND_LIBRARY", file, "", "");
    report(search, "\nSet ATENBIND_LIBRARY to a shim that works, or unset it.");
    return;
  }
  report(search, "\n  ATENBIND_LIBRARY: it is not set");
  try_beside_executable(search);
  try_prefix(search, "VIRTUAL_ENV");
  try_prefix(search, "CONDA_PREFIX");
  if (system_would_use_current_folder())
    report(search, "\n  the system's loader: not asked, since it would use the current folder");
  else
    try_file(search, "the system's loader", SHIM_FILE, "", "");
  if (*search->runtime) {
    try_cache(search);
    report(search, "\nTo get the shim with a libtorch for the CPU, run this once:\n  %s",
           search->installer);
  }
  if (*search->wheel)
    report(search,
           "\nTo get the shim with PyTorch, activate a virtualenv and run:\n  pip install \"%s\"",
           search->wheel);
  if (!*search->runtime && !*search->wheel)
    report(search, "\nThis package names no shim to download for " SYSTEM_NAME
                   ". Its README says how to build one.");
}

#endif
