#include "load.h"

#include "libtorch.h"

#include <atenbind/types.h>

#include <stdarg.h>

#define INSTALL_AGAIN "Build or install the shim for that release, or take it off the library path"

_Atomic(const atb_backend *) atb_loaded_backend;

// These errors have no `internal`, which tells atb_error_free to leave them.
static char load_message[4 * LONGEST_PATH];
static atb_error load_error = {ATB_KIND_LOAD, "", load_message, false, NULL};
static char caller_message[512];
static atb_error caller_error = {ATB_KIND_LOAD, "", caller_message, false, NULL};

SYS_PRINTF(1, 2) static void fail(const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  vsnprintf(load_message, sizeof load_message, pattern, arguments);
  va_end(arguments);
}

static void explain(const char *backend, const atb_libtorch *found) {
  const char *cause = found->cause, *folder = *found->folder ? found->folder : "this program";
  bool lacks_symbol = strstr(cause, "undefined symbol") || strstr(cause, "Symbol not found");
  bool is_absent = !*found->folder && !lacks_symbol;
  if (!sys_exists(backend))
    fail("the shim is incomplete: %s is missing. It belongs beside " OWN_LIBRARY("atenbind"),
         backend);
  else if (is_absent && *ATB_LIBTORCH_ROOT)
    fail("libtorch " ATB_BUILT_FOR " is no longer in %s, where the shim was built to find it. If "
         "it has moved, build the shim again with its new folder. (%s)",
         ATB_LIBTORCH_ROOT "/lib", cause);
  else if (is_absent)
    fail("the shim cannot find libtorch " ATB_BUILT_FOR ". It looked in:%s\nActivate a virtualenv, "
         "and run: pip install torch==" ATB_BUILT_FOR,
         found->tried);
  else if (*found->release && strcmp(found->release, ATB_BUILT_FOR) != 0)
    fail("the shim was built for libtorch " ATB_BUILT_FOR
         ", but the one in %s is libtorch %s. " INSTALL_AGAIN ". (%s)",
         folder, found->release, cause);
  else if (strstr(cause, "GLIBCXX_") || strstr(cause, "CXXABI_"))
    fail("libtorch needs a newer libstdc++ than the one that this program has loaded. Start the "
         "program with LD_PRELOAD=%s/libstdc++.so.6, or use a libtorch that was built for this "
         "system. (%s)",
         folder, cause);
  else if (lacks_symbol)
    fail("the shim was built for libtorch " ATB_BUILT_FOR ", but the one in %s is another release "
         "or another build. " INSTALL_AGAIN ". (%s)",
         folder, cause);
  else if (IS_WINDOWS && (strstr(cause, "140.dll: it is") || strstr(cause, "140_1.dll: it is")))
    fail("libtorch needs the Microsoft Visual C++ Redistributable. Install that. (%s)", cause);
  else if (strstr(cause, "libcu") || strstr(cause, "libnv") || strstr(cause, "libnccl"))
    fail("libtorch " ATB_BUILT_FOR " in %s lacks one of CUDA's libraries. For pip's torch, this "
         "installs them: pip install torch==" ATB_BUILT_FOR ". (%s)",
         folder, cause);
  else
    fail("cannot load libtorch " ATB_BUILT_FOR " from %s: %s", folder, cause);
}

static void find_own_folder(char folder[LONGEST_PATH]) {
  char given[LONGEST_PATH] = "";
  sys_library_of(&load_error, given);
  if (!sys_real_path(*sys_to_folder(given) ? given : ".", folder))
    memcpy(folder, given, sizeof given);
}

static void load(void) {
  static atb_libtorch found; // too large for a small thread's stack
  static char folder[LONGEST_PATH], path[2 * LONGEST_PATH];
  find_own_folder(folder);
  snprintf(path, sizeof path, "%s/" OWN_LIBRARY("atenbind_backend"), folder);
  // MKL loads parts of itself later, and they expect its symbols to be global.
  void *library =
      atb_load_libtorch(folder, &found) ? sys_load(path, SYS_GLOBAL_LAZY, found.cause) : NULL;
  if (!library || (!found.is_loaded && !atb_load_libtorch(folder, &found))) {
    explain(path, &found);
    return;
  }
  atb_backend_opener open_backend = (atb_backend_opener)sys_symbol(library, "atb_open_backend");
  if (!open_backend) {
    fail("%s is not the shim's backend. Install the shim again", path);
    return;
  }
  const atb_backend *backend = open_backend(atb_function_tables);
  if (!backend)
    fail("memory ran out while loading libtorch");
  else if (strcmp(backend->built_for, ATB_BUILT_FOR) != 0)
    fail("the shim's two libraries were built for libtorch " ATB_BUILT_FOR " and %s. Install the "
         "shim again",
         backend->built_for);
  else if (strcmp(backend->built_for, backend->loaded) != 0)
    fail("the shim was built for libtorch %s, but libtorch %s is loaded. " INSTALL_AGAIN,
         backend->built_for, backend->loaded);
  else
    atomic_store_explicit(&atb_loaded_backend, backend, memory_order_release);
}

const atb_backend *atb_load_backend(void) {
  static sys_mutex lock = SYS_UNLOCKED;
  static bool has_tried;
  sys_lock(&lock);
  if (!has_tried)
    load();
  has_tried = true;
  sys_unlock(&lock);
  return atomic_load_explicit(&atb_loaded_backend, memory_order_acquire);
}

atb_error *atb_load_error(void) {
  return &load_error;
}

atb_error *atb_init(int64_t abi_version, const char *libtorch_version) {
  static sys_mutex lock = SYS_UNLOCKED;
  // NULL is for a tool that only asks whether the shim loads.
  if (abi_version == ATB_ABI_VERSION &&
      (!libtorch_version || strcmp(libtorch_version, ATB_LIBTORCH_VERSION) == 0))
    return atb_get_backend() ? NULL : &load_error;
  sys_lock(&lock);
  if (!*caller_message)
    snprintf(caller_message, sizeof caller_message,
             "this binding was generated for libtorch %.32s (ABI %d), but the shim for libtorch "
             "%s (ABI %d). Generate them together, and build the shim again",
             libtorch_version ? libtorch_version : "unknown", (int)abi_version,
             ATB_LIBTORCH_VERSION, ATB_ABI_VERSION);
  sys_unlock(&lock);
  return &caller_error;
}
