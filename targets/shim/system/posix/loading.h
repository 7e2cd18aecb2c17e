// loading.h, for Linux and macOS. Linux needs _GNU_SOURCE.
#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#define IS_WINDOWS 0
#define LIBRARY_PREFIX "lib"
#define PROGRAM_SUFFIX ""

#ifdef __APPLE__
#include <mach-o/dyld.h>
#define SYSTEM_FAMILY "osx"
#define LIBRARY_SUFFIX ".dylib"
#define LIBRARY_PATH "DYLD_LIBRARY_PATH"
#else
#include <link.h>
#define SYSTEM_FAMILY "linux"
#define LIBRARY_SUFFIX ".so"
#define LIBRARY_PATH "LD_LIBRARY_PATH"
#endif

typedef pthread_mutex_t sys_mutex;
#define SYS_UNLOCKED PTHREAD_MUTEX_INITIALIZER
#define sys_lock pthread_mutex_lock
#define sys_unlock pthread_mutex_unlock

static inline const char *sys_variable(const char *name, char value[LONGEST_PATH]) {
  const char *found = getuid() == geteuid() && getgid() == getegid() ? getenv(name) : NULL;
  snprintf(value, LONGEST_PATH, "%s", found ? found : "");
  return value;
}

static inline bool sys_is_absolute(const char *path) {
  return *path == '/';
}

static inline bool sys_exists(const char *path) {
  return access(path, F_OK) == 0;
}

static inline FILE *sys_open_text(const char *path) {
  return fopen(path, "re");
}

static inline bool sys_real_path(const char *path, char real[LONGEST_PATH]) {
  return realpath(path, real) != NULL;
}

static inline void sys_each_child(const char *folder, sys_visitor visit, void *data) {
  struct dirent **entries = NULL;
  for (int i = 0, count = scandir(folder, &entries, NULL, alphasort); i < count; i++) {
    visit(entries[i]->d_name, data);
    free(entries[i]);
  }
  free(entries);
}

static inline bool sys_library_of(const void *address, char path[LONGEST_PATH]) {
  Dl_info found;
  return dladdr(address, &found) && snprintf(path, LONGEST_PATH, "%s", found.dli_fname) > 0;
}

#ifdef __APPLE__
static inline bool sys_executable(char path[LONGEST_PATH]) {
  char given[LONGEST_PATH];
  uint32_t size = sizeof given;
  return _NSGetExecutablePath(given, &size) == 0 && sys_real_path(given, path);
}

// The first image is the executable.
static inline void sys_each_library(sys_visitor visit, void *data) {
  const char *path;
  for (uint32_t i = 1; (path = _dyld_get_image_name(i)); i++)
    visit(path, data);
}
#else
static inline bool sys_executable(char path[LONGEST_PATH]) {
  return sys_real_path("/proc/self/exe", path);
}

typedef struct {
  sys_visitor visit;
  void *data;
} sys_visit;

static inline int sys_visit_library(struct dl_phdr_info *library, size_t size, void *visit) {
  (void)size;
  if (strchr(library->dlpi_name, '/'))
    ((sys_visit *)visit)->visit(library->dlpi_name, ((sys_visit *)visit)->data);
  return 0;
}

static inline void sys_each_library(sys_visitor visit, void *data) {
  sys_visit both = {visit, data};
  dl_iterate_phdr(sys_visit_library, &both);
}
#endif

static inline void *sys_load(const char *path, sys_binding binding, char cause[LONGEST_PATH]) {
  void *library = dlopen(path, (binding == SYS_LOCAL_NOW ? RTLD_NOW : RTLD_LAZY) |
                                   (binding == SYS_GLOBAL_LAZY ? RTLD_GLOBAL : RTLD_LOCAL));
  if (!library)
    snprintf(cause, LONGEST_PATH, "%s", dlerror());
  return library;
}

static inline sys_function sys_symbol(void *library, const char *name) {
  void *symbol = dlsym(library, name);
  sys_function function;
  memcpy(&function, &symbol, sizeof function);
  return function;
}

static inline void sys_add_library_folder(const char *folder) {
  (void)folder;
}
