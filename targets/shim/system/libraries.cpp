#include "files.h"
#include "loading.h"

namespace atb::system {

void *load_library(const std::string &path, std::string &cause) {
  char reason[LONGEST_PATH] = "";
  void *library = sys_load(path.c_str(), SYS_LOCAL_NOW, reason);
  cause = reason;
  return library;
}

Function function_beside_backend(const char *library, const char *name, std::string &cause) {
  static const char in_backend = 0;
  char own[LONGEST_PATH] = "";
  sys_library_of(&in_backend, own);
  std::string folder = sys_to_folder(own);
  void *loaded = load_library(folder + "/lib" + library + LIBRARY_SUFFIX, cause);
  return loaded ? sys_symbol(loaded, name) : nullptr;
}

Function function_seen_by(const void *address, const char *name) {
  char path[LONGEST_PATH] = "";
  std::string cause;
  void *loaded = sys_library_of(address, path) ? load_library(path, cause) : nullptr;
  return loaded ? sys_symbol(loaded, name) : nullptr;
}

} // namespace atb::system
