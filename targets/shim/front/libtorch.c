#include "libtorch.h"

#include "places.h"

#define LIBTORCH_FILE LIBRARY_FILE("torch_cpu")
#define WHEEL_FOLDER "/atenbind/lib"

#ifdef _WIN32
#define PREFIX_LIBRARIES "/Library/bin"
#else
#define PREFIX_LIBRARIES "/lib"
#endif

enum { MOST_LOADS = 256 };

typedef struct {
  atb_libtorch *found;
  atb_paths prefixes, sites;
  atb_paths helpers; // the folders that may hold a library that libtorch needs
  int loads;
} Finder;

static bool holds(const char *folder, const char *name, char path[LONGEST_PATH]) {
  return snprintf(path, LONGEST_PATH, "%s/%s", folder, name) < LONGEST_PATH && sys_exists(path);
}

// libtorch has no C function that gives its release, but its headers lie beside it.
static void read_release(const char *folder, char release[LONGEST_VERSION]) {
  char path[LONGEST_PATH], line[256];
  *release = '\0';
  FILE *file = holds(folder, "../include/torch/headeronly/version.h", path) ||
                       holds(folder, "../include/torch/csrc/api/include/torch/version.h", path)
                   ? sys_open_text(path)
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
  if (!holds(folder, LIBTORCH_FILE, path) || !sys_real_path(path, real)) {
    size_t used = strlen(found->tried);
    snprintf(found->tried + used, sizeof found->tried - used, "\n  %s", folder);
    return false;
  }
  read_release(sys_to_folder(real), release);
  bool fits = !*release || strcmp(release, ATB_BUILT_FOR) == 0;
  if (fits || !*found->folder) {
    memcpy(found->folder, real, sizeof real);
    memcpy(found->release, release, sizeof release);
  }
  return fits;
}

static bool consider_environment(Finder *finder, const char *prefix) {
  int first_site = finder->sites.count, first_prefix = finder->prefixes.count;
  if (!sys_is_absolute(prefix))
    return false;
  atb_add_environment(&finder->prefixes, &finder->sites, prefix);
  atb_paths folders = {0};
  for (int i = first_site; i < finder->sites.count; i++)
    atb_add_path(&folders, "%s/torch/lib", finder->sites.items[i]);
  for (int i = first_prefix; i < finder->prefixes.count; i++)
    atb_add_path(&folders, "%s" PREFIX_LIBRARIES, finder->prefixes.items[i]);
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
  char *python = strstr(site, IS_WINDOWS ? "/Lib/site-packages" : "/lib/python3");
  if (python)
    *python = '\0';
  return python && consider_environment(finder, site);
}

// Takes the libtorch in a folder whatever its release, as the system's loader would.
static bool take(Finder *finder, const char *folder) {
  char path[LONGEST_PATH], real[LONGEST_PATH];
  if (!holds(folder, LIBTORCH_FILE, path) || !sys_real_path(path, real))
    return false;
  memcpy(finder->found->folder, sys_to_folder(real), sizeof real);
  read_release(real, finder->found->release);
  return true;
}

static void note_if_libtorch(const char *library, void *path) {
  const char *slash = strrchr(library, '/');
  if (slash && strcmp(slash + 1, LIBTORCH_FILE) == 0)
    snprintf(path, LONGEST_PATH, "%s", library);
}

// A second copy would abort the program.
static bool take_loaded(Finder *finder) {
  char path[LONGEST_PATH] = "";
  sys_each_library(note_if_libtorch, path);
  if (*path && !take(finder, sys_to_folder(path))) // its files have gone since
    memcpy(finder->found->folder, path, sizeof path);
  return *path;
}

// One on the library path, or else the one that the shim was built for.
static bool take_systems(Finder *finder) {
  char list[LONGEST_PATH], folder[LONGEST_PATH];
  for (const char *entry = sys_variable(LIBRARY_PATH, list); *entry;) {
    size_t length = strcspn(entry, ":");
    snprintf(folder, sizeof folder, "%.*s", (int)length, entry);
    if (length && take(finder, folder))
      return true;
    entry += length + (entry[length] == ':');
  }
  return *ATB_LIBTORCH_ROOT && (take(finder, ATB_LIBTORCH_ROOT "/lib") ||
                                (IS_WINDOWS && take(finder, ATB_LIBTORCH_ROOT "/bin")));
}

// Loads a library. If the loader misses one that it needs, that is looked for among the helpers
// and loaded first. MKL loads parts of itself later, and they expect its symbols to be global.
static bool load_file(Finder *finder, const char *path) {
  char *cause = finder->found->cause;
  while (!sys_load(path, SYS_GLOBAL_LAZY, cause)) {
    char name[256], helper[LONGEST_PATH];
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
  static const char *const starts[] = {
#ifdef _WIN32
      "nvJitLink_", "cublasLt64_", "nvrtc", "cudnn", "caffe2_nvrtc.dll"
#else
      "libnvJitLink.so.", "libcublasLt.so.", "libnvrtc-builtins.so.", "libnvrtc.so."
#endif
  };
  char cause[LONGEST_PATH];
  atb_paths files = {0};
  for (size_t start = 0; start < sizeof starts / sizeof *starts; start++)
    for (int i = 0; i < finder->helpers.count; i++)
      atb_add_children(&files, finder->helpers.items[i], starts[start], "");
  for (int i = 0; i < files.count; i++)
    sys_load(files.items[i], SYS_LOCAL_LAZY, cause);
  atb_free_paths(&files);
}

static bool load_found(Finder *finder) {
  // After the first two, each of these registers a backend, or needs the libraries that do.
  static const char *const names[] = {"c10",       "torch_cpu", "torch_cuda",
                                      "torch_hip", "torch_xpu", "torch"};
  const char *folder = finder->found->folder;
  char name[64], path[LONGEST_PATH];
  sys_add_library_folder(folder);
  atb_add_path(&finder->helpers, "%s", folder);
  atb_add_path(&finder->sites, "%s/../..", folder);
  for (int i = 0; IS_WINDOWS && i < finder->prefixes.count; i++) {
    atb_add_path(&finder->helpers, "%s" PREFIX_LIBRARIES, finder->prefixes.items[i]);
    atb_add_path(&finder->helpers, "%s", finder->prefixes.items[i]); // with Microsoft's C++ library
  }
  for (int i = 0; i < finder->sites.count; i++) {
    if (holds(finder->sites.items[i], "nvidia", path))
      atb_add_children(&finder->helpers, path, "", "/lib");
    atb_add_path(&finder->helpers, "%s/cusparselt/lib", finder->sites.items[i]);
  }
  bool cpu_only = strcmp(sys_variable("ATENBIND_CPU_ONLY", path), "1") == 0;
  for (size_t i = 0; i < (cpu_only ? 2 : sizeof names / sizeof *names); i++) {
    snprintf(name, sizeof name, LIBRARY_FILE("%s"), names[i]);
    if (holds(folder, name, path) && !load_file(finder, path))
      return false;
    // After libc10, which chooses the libstdc++.
    if (i == 0 && !cpu_only && holds(folder, LIBRARY_FILE("torch_cuda"), path))
      load_cuda_helpers(finder);
  }
  return true;
}

bool atb_load_libtorch(const char *shim_folder, atb_libtorch *found) {
  Finder finder = {.found = found};
  char prefix[LONGEST_PATH];
  found->is_loaded = take_loaded(&finder) || consider(&finder, shim_folder) ||
                     consider_own_environment(&finder, shim_folder) || take_systems(&finder) ||
                     consider_environment(&finder, sys_variable("VIRTUAL_ENV", prefix)) ||
                     consider_environment(&finder, sys_variable("CONDA_PREFIX", prefix));
  bool loaded = !found->is_loaded || load_found(&finder);
  atb_free_paths(&finder.prefixes);
  atb_free_paths(&finder.sites);
  atb_free_paths(&finder.helpers);
  return loaded;
}
