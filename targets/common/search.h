// Where a portable package looks for the shim. `atenbind doctor` runs this very code, and F#'s
// Loader.fs follows it word for word.
#ifndef ATENBIND_SEARCH_H
#define ATENBIND_SEARCH_H

#include <dirent.h>
#include <dlfcn.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#define SHIM_FILE "libatenbind.dylib"
#else
#define SHIM_FILE "libatenbind.so"
#endif

enum { LONGEST_PATH = 4096 };

typedef struct {
  void *library;
  const char *place;             // where it was found
  char report[4 * LONGEST_PATH]; // if it was not, what was tried and what to do
} Search;

__attribute__((format(printf, 2, 3))) static void report(Search *search, const char *pattern, ...) {
  size_t used = strlen(search->report);
  va_list arguments;
  va_start(arguments, pattern);
  vsnprintf(search->report + used, sizeof search->report - used, pattern, arguments);
  va_end(arguments);
}

// Tries the file whose path is the three parts.
static void try_file(Search *search, const char *place, const char *a, const char *b,
                     const char *c) {
  char path[2 * LONGEST_PATH];
  if (search->library)
    return;
  snprintf(path, sizeof path, "%s%s%s", a, b, c);
  search->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  search->place = place;
  if (!search->library)
    report(search, "\n  %s: %s", place, dlerror());
}

// Like the system's loader, a program that runs with raised rights trusts no variable.
static const char *variable(const char *name) {
  const char *value = getuid() == geteuid() && getgid() == getegid() ? getenv(name) : NULL;
  return value ? value : "";
}

static void try_beside_executable(Search *search) {
  char path[LONGEST_PATH] = "";
#ifdef __APPLE__
  char given[LONGEST_PATH];
  uint32_t size = sizeof given;
  bool known = _NSGetExecutablePath(given, &size) == 0 && realpath(given, path);
#else
  bool known = readlink("/proc/self/exe", path, sizeof path - 1) > 0;
#endif
  if (!known) {
    report(search, "\n  beside the executable: its path is not known");
    return;
  }
  *strrchr(path, '/') = '\0';
  try_file(search, "beside the executable", path, "/", SHIM_FILE);
}

// conda also has links such as python3.1, which would only repeat a place.
static bool is_python_folder(const struct dirent *entry) {
  return strncmp(entry->d_name, "python3", strlen("python3")) == 0 && entry->d_type != DT_LNK;
}

// The wheel's place in a prefix, and then install.sh's.
static void try_prefix(Search *search, const char *name) {
  const char *prefix = variable(name);
  if (search->library)
    return;
  if (*prefix != '/') {
    report(search, "\n  %s: it is not %s", name, *prefix ? "an absolute path" : "set");
    return;
  }
  char lib[LONGEST_PATH];
  snprintf(lib, sizeof lib, "%s/lib/", prefix);
  struct dirent **entries = NULL;
  for (int i = 0, count = scandir(lib, &entries, NULL, alphasort); i < count; i++) {
    if (is_python_folder(entries[i]))
      try_file(search, name, lib, entries[i]->d_name, "/site-packages/atenbind/lib/" SHIM_FILE);
    free(entries[i]);
  }
  free(entries);
  try_file(search, name, lib, "", SHIM_FILE);
}

// macOS always looks in the current folder. Linux does if the library path has a relative entry,
// which an empty one is.
static bool system_would_use_current_folder(void) {
#ifdef __APPLE__
  return access(SHIM_FILE, F_OK) == 0;
#else
  const char *entry = variable("LD_LIBRARY_PATH");
  for (bool more = *entry != '\0'; more; entry += strcspn(entry, ":;") + 1) {
    char path[LONGEST_PATH];
    int length = (int)strcspn(entry, ":;");
    snprintf(path, sizeof path, "./%.*s/" SHIM_FILE, length, entry);
    if (*entry != '/' && access(path, F_OK) == 0)
      return true;
    more = entry[length] != '\0';
  }
  return false;
#endif
}

// `wheel` is the shim's requirement for pip, or "" if the package's maintainer publishes none.
static void search_for_shim(Search *search, const char *wheel) {
  report(search, "cannot load the shim, " SHIM_FILE ". Tried:");
  const char *file = variable("ATENBIND_LIBRARY");
  if (*file) { // whoever names a file does not want another one in its place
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
  if (*wheel)
    report(search, "pip install '%s' \"$(pip list --format=freeze | grep ^torch==)\"", wheel);
  else
    report(search, "pip install meson-python ninja && pip install --no-build-isolation out/c");
  report(search, "\nOr set ATENBIND_LIBRARY to the shim's file.");
}

#endif
