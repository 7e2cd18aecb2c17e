#include "load.h"

#include <atenbind/types.h>

#include <dlfcn.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __APPLE__
#define LIBRARY_SUFFIX ".dylib"
#define LIBRARY_PATH "DYLD_LIBRARY_PATH"
#else
#define LIBRARY_SUFFIX ".so"
#define LIBRARY_PATH "LD_LIBRARY_PATH"
#endif

#define LIBTORCH_FOLDER ATB_LIBTORCH_ROOT "/lib"
#define LIBTORCH_FILE "libtorch_cpu" LIBRARY_SUFFIX

enum { LONGEST_PATH = 4096, LONGEST_VERSION = 32 };

_Atomic(const atb_backend *) atb_loaded_backend;

// These errors have no `internal`, which tells atb_error_free to leave them.
static char load_message[3 * LONGEST_PATH];
static atb_error load_error = {ATB_KIND_LOAD, "", load_message, false, NULL};
static char caller_message[512];
static atb_error caller_error = {ATB_KIND_LOAD, "", caller_message, false, NULL};

__attribute__((format(printf, 1, 2))) static void fail(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  vsnprintf(load_message, sizeof load_message, pattern, arguments);
  va_end(arguments);
}

static void beside(char *path, const char *file, const char *name) {
  const char *slash = strrchr(file, '/');
  snprintf(path, LONGEST_PATH, "%.*s/%s", slash ? (int)(slash - file) : 1, slash ? file : ".",
           name);
}

// libtorch has no C function that gives its release, but its headers lie beside it.
static void read_release(const char *library, char release[LONGEST_VERSION]) {
  static const char *const headers[] = {"../include/torch/headeronly/version.h",
                                        "../include/torch/csrc/api/include/torch/version.h"};
  snprintf(release, LONGEST_VERSION, "of another release");
  for (size_t i = 0; i < sizeof headers / sizeof *headers; i++) {
    char path[LONGEST_PATH], line[256];
    beside(path, library, headers[i]);
    FILE *file = fopen(path, "r");
    if (!file)
      continue;
    while (fgets(line, sizeof line, file))
      if (strstr(line, "\"") && sscanf(strstr(line, "\""), "\"%31[0-9.]", release) == 1)
        break;
    fclose(file);
    return;
  }
}

// The libtorch that the backend gets: one that the library path offers, else the one of the build.
static void find_libtorch(char *path) {
  const char *folders = getenv(LIBRARY_PATH);
  while (folders && *folders) {
    size_t length = strcspn(folders, ":");
    snprintf(path, LONGEST_PATH, "%.*s/" LIBTORCH_FILE, (int)length, folders);
    if (access(path, F_OK) == 0)
      return;
    folders += length + (folders[length] == ':');
  }
  snprintf(path, LONGEST_PATH, "%s", LIBTORCH_FOLDER "/" LIBTORCH_FILE);
}

static void explain(const char *backend, const char *cause) {
  char libtorch[LONGEST_PATH], release[LONGEST_VERSION];
  find_libtorch(libtorch);
  read_release(libtorch, release);
  bool lacks_symbol = strstr(cause, "undefined symbol") || strstr(cause, "Symbol not found");
  if (access(backend, F_OK) != 0)
    fail("the shim is incomplete: %s is missing. It belongs beside libatenbind" LIBRARY_SUFFIX,
         backend);
  else if (access(libtorch, F_OK) != 0)
    fail("libtorch " ATB_BUILT_FOR " is no longer in %s, where the shim was built to find it. If "
         "it has moved, build the shim again with its new folder. (%s)",
         LIBTORCH_FOLDER, cause);
  else if (strstr(cause, "GLIBCXX_") || strstr(cause, "CXXABI_"))
    fail("libtorch needs a newer libstdc++ than the one that this program has loaded. Start the "
         "program with LD_PRELOAD=%s/libstdc++.so.6, or use a libtorch that was built for this "
         "system. (%s)",
         LIBTORCH_FOLDER, cause);
  else if (lacks_symbol || (release[0] != 'o' && strcmp(release, ATB_BUILT_FOR) != 0))
    fail("the shim was built for libtorch " ATB_BUILT_FOR ", but %s is libtorch %s. Generate and "
         "build the shim again for it, or take it off the library path. (%s)",
         libtorch, release, cause);
  else
    fail("cannot load libtorch " ATB_BUILT_FOR " from %s: %s", LIBTORCH_FOLDER, cause);
}

static void load(void) {
  Dl_info self;
  char path[LONGEST_PATH], cause[LONGEST_PATH];
  beside(path, dladdr(&load_error, &self) ? self.dli_fname : "",
         "libatenbind_backend" LIBRARY_SUFFIX);
  // MKL loads parts of itself later, and they expect its symbols to be global.
  void *library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
  void *symbol = library ? dlsym(library, "atb_open_backend") : NULL;
  if (!symbol) {
    snprintf(cause, sizeof cause, "%s", dlerror());
    explain(path, cause);
    return;
  }
  const atb_backend *(*open_backend)(const atb_function *const *);
  memcpy(&open_backend, &symbol, sizeof symbol);
  const atb_backend *backend = open_backend(atb_function_tables);
  if (!backend)
    fail("memory ran out while loading libtorch");
  else if (strcmp(backend->built_for, ATB_BUILT_FOR) != 0)
    fail("the shim's two libraries were built for libtorch " ATB_BUILT_FOR " and %s. Install the "
         "shim again",
         backend->built_for);
  else if (strcmp(backend->built_for, backend->loaded) != 0)
    fail("the shim was built for libtorch %s, but libtorch %s is loaded. Generate and build the "
         "shim again for it, or take it off the library path",
         backend->built_for, backend->loaded);
  else
    atomic_store_explicit(&atb_loaded_backend, backend, memory_order_release);
}

const atb_backend *atb_load_backend(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  return atomic_load_explicit(&atb_loaded_backend, memory_order_acquire);
}

atb_error *atb_load_error(void) {
  return &load_error;
}

atb_error *atb_init(int64_t abi_version, const char *libtorch_version) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  // NULL is for a tool that only asks whether the shim loads.
  if (abi_version == ATB_ABI_VERSION &&
      (!libtorch_version || strcmp(libtorch_version, ATB_LIBTORCH_VERSION) == 0))
    return atb_get_backend() ? NULL : &load_error;
  pthread_mutex_lock(&lock);
  if (!*caller_message)
    snprintf(caller_message, sizeof caller_message,
             "this binding was generated for libtorch %.32s (ABI %d), but the shim for libtorch "
             "%s (ABI %d). Generate them together, and build the shim again",
             libtorch_version ? libtorch_version : "unknown", (int)abi_version,
             ATB_LIBTORCH_VERSION, ATB_ABI_VERSION);
  pthread_mutex_unlock(&lock);
  return &caller_error;
}
