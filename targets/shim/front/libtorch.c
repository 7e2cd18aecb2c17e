#include "libtorch.h"

#include "places.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#define LIBRARY_PATH "DYLD_LIBRARY_PATH"
#else
#define LIBRARY_PATH "LD_LIBRARY_PATH"
#endif

#define LIBTORCH_FILE "libtorch_cpu" LIBRARY_SUFFIX
#define WHEEL_FOLDER "/atenbind/lib"

enum { MOST_LOADS = 256 };

typedef struct {
  atb_libtorch *found;
  atb_paths prefixes, sites;
  atb_paths helpers; // the folders that may hold a library that libtorch needs
  int loads;
} Finder;

static const char *variable(const char *name) {
  const char *value = getuid() == geteuid() && getgid() == getegid() ? getenv(name) : NULL;
  return value ? value : "";
}

static bool holds(const char *folder, const char *name, char path[LONGEST_PATH]) {
  return snprintf(path, LONGEST_PATH, "%s/%s", folder, name) < LONGEST_PATH &&
         access(path, F_OK) == 0;
}

// libtorch has no C function that gives its release, but its headers lie beside it.
static void read_release(const char *folder, char release[LONGEST_VERSION]) {
  char path[LONGEST_PATH], line[256];
  *release = '\0';
  FILE *file = holds(folder, "../include/torch/headeronly/version.h", path) ||
                       holds(folder, "../include/torch/csrc/api/include/torch/version.h", path)
                   ? fopen(path, "re")
                   : NULL;
  while (file && fgets(line, sizeof line, file))
    if (strchr(line, '"') && sscanf(strchr(line, '"'), "\"%31[0-9.]", release) == 1)
      break;
  if (file)
    fclose(file);
}

// Is the shim's release in this folder? The first libtorch of another is kept for the error.
static bool consider(Finder *finder, const char *folder) {
  atb_libtorch *found = finder->found;
  char path[LONGEST_PATH], real[LONGEST_PATH], release[LONGEST_VERSION];
  // conda's torch package links to the files in its prefix, whose run paths start from there.
  if (!holds(folder, LIBTORCH_FILE, path) || !realpath(path, real)) {
    size_t used = strlen(found->tried);
    snprintf(found->tried + used, sizeof found->tried - used, "\n  %s", folder);
    return false;
  }
  *strrchr(real, '/') = '\0';
  read_release(real, release);
  bool fits = !*release || strcmp(release, ATB_BUILT_FOR) == 0;
  if (fits || !*found->folder) {
    memcpy(found->folder, real, sizeof real);
    memcpy(found->release, release, sizeof release);
  }
  return fits;
}

static bool consider_environment(Finder *finder, const char *prefix) {
  int first_site = finder->sites.count, first_prefix = finder->prefixes.count;
  if (*prefix != '/')
    return false;
  atb_add_environment(&finder->prefixes, &finder->sites, prefix);
  atb_paths folders = {0};
  for (int i = first_site; i < finder->sites.count; i++)
    atb_add_path(&folders, "%s/torch/lib", finder->sites.items[i]);
  for (int i = first_prefix; i < finder->prefixes.count; i++)
    atb_add_path(&folders, "%s/lib", finder->prefixes.items[i]);
  bool fits = false;
  for (int i = 0; i < folders.count && !fits; i++)
    fits = consider(finder, folders.items[i]);
  atb_free_paths(&folders);
  return fits;
}

// If the shim lies where its wheel puts it, torch is in the same folder of packages, or at least
// in the environment that has that as PREFIX/lib/python3.N/site-packages.
static bool consider_own_environment(Finder *finder, const char *shim_folder) {
  char site[LONGEST_PATH], folder[2 * LONGEST_PATH];
  int length = (int)strlen(shim_folder) - (int)strlen(WHEEL_FOLDER);
  if (length < 0 || strcmp(shim_folder + length, WHEEL_FOLDER) != 0)
    return false;
  snprintf(site, sizeof site, "%.*s", length, shim_folder);
  snprintf(folder, sizeof folder, "%s/torch/lib", site);
  atb_add_path(&finder->sites, "%s", site);
  if (consider(finder, folder))
    return true;
  char *python = strstr(site, "/lib/python3");
  if (python)
    *python = '\0';
  return python && consider_environment(finder, site);
}

// What the system's loader gives the backend: a libtorch on the library path, or else the one
// that install.sh built for.
static bool system_has_one(Finder *finder) {
  char path[LONGEST_PATH], folder[LONGEST_PATH] = "";
  bool has = false;
  for (const char *entry = variable(LIBRARY_PATH); *entry && !has;) {
    size_t length = strcspn(entry, ":");
    snprintf(folder, sizeof folder, "%.*s", (int)length, entry);
    has = holds(folder, LIBTORCH_FILE, path);
    entry += length + (entry[length] == ':');
  }
  if (!has && *ATB_LIBTORCH_ROOT) {
    snprintf(folder, sizeof folder, "%s", ATB_LIBTORCH_ROOT "/lib");
    has = holds(folder, LIBTORCH_FILE, path);
  }
  if (has) {
    memcpy(finder->found->folder, folder, sizeof folder);
    read_release(folder, finder->found->release);
  }
  return has;
}

// Loads a library. If the loader misses one that it needs, that is looked for among the helpers
// and loaded first. MKL loads parts of itself later, and they expect its symbols to be global.
static bool load_file(Finder *finder, const char *path) {
  while (!dlopen(path, RTLD_LAZY | RTLD_GLOBAL)) {
    char name[256], helper[LONGEST_PATH];
    const char *cause = dlerror();
    snprintf(finder->found->cause, sizeof finder->found->cause, "%s", cause);
    snprintf(name, sizeof name, "%.*s", (int)strcspn(cause, ":"), cause);
    int i = 0;
    while (i < finder->helpers.count && !holds(finder->helpers.items[i], name, helper))
      i++;
    if (i == finder->helpers.count || ++finder->loads > MOST_LOADS || !load_file(finder, helper))
      return false;
  }
  return true;
}

// NVIDIA's libraries ask for these by name alone, and would get the system's of another release.
static void load_cuda_helpers(const Finder *finder) {
  static const char *const starts[] = {"libnvJitLink.so.", "libcublasLt.so.",
                                       "libnvrtc-builtins.so.", "libnvrtc.so."};
  atb_paths files = {0};
  for (size_t start = 0; start < sizeof starts / sizeof *starts; start++)
    for (int i = 0; i < finder->helpers.count; i++)
      atb_add_children(&files, finder->helpers.items[i], starts[start], "");
  for (int i = 0; i < files.count; i++)
    dlopen(files.items[i], RTLD_LAZY | RTLD_LOCAL);
  atb_free_paths(&files);
}

static bool load_found(Finder *finder) {
  // After the first two, each of these registers a backend, or needs the libraries that do.
  static const char *const names[] = {"c10",       "torch_cpu", "torch_cuda",
                                      "torch_hip", "torch_xpu", "torch"};
  const char *folder = finder->found->folder;
  char name[64], path[LONGEST_PATH];
  atb_add_path(&finder->helpers, "%s", folder);
  for (int i = 0; i < finder->sites.count; i++) {
    if (holds(finder->sites.items[i], "nvidia", path))
      atb_add_children(&finder->helpers, path, "", "/lib");
    atb_add_path(&finder->helpers, "%s/cusparselt/lib", finder->sites.items[i]);
  }
  bool cpu_only = strcmp(variable("ATENBIND_CPU_ONLY"), "1") == 0;
  for (size_t i = 0; i < (cpu_only ? 2 : sizeof names / sizeof *names); i++) {
    snprintf(name, sizeof name, "lib%s" LIBRARY_SUFFIX, names[i]);
    if (holds(folder, name, path) && !load_file(finder, path))
      return false;
    // After libc10, which chooses the libstdc++.
    if (i == 0 && !cpu_only && holds(folder, "libtorch_cuda" LIBRARY_SUFFIX, path))
      load_cuda_helpers(finder);
  }
  return true;
}

bool atb_load_libtorch(const char *shim_folder, atb_libtorch *found) {
  Finder finder = {.found = found};
  bool loaded = true;
  if (dlopen(LIBTORCH_FILE, RTLD_LAZY | RTLD_NOLOAD)) // a second copy would abort the program
    system_has_one(&finder);
  else if (consider(&finder, shim_folder) || consider_own_environment(&finder, shim_folder) ||
           (!system_has_one(&finder) && (consider_environment(&finder, variable("VIRTUAL_ENV")) ||
                                         consider_environment(&finder, variable("CONDA_PREFIX")))))
    loaded = load_found(&finder);
  atb_free_paths(&finder.prefixes);
  atb_free_paths(&finder.sites);
  atb_free_paths(&finder.helpers);
  return loaded;
}
