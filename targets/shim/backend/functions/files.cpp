#include "files.h"

#include "../core/errors.h"

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/stat.h>

namespace atb {

const char *checked_path(const std::string &path) {
  if (path.find('\0') != std::string::npos)
    fail(ATB_KIND_VALUE, "a path holds a NUL character");
  return path.c_str();
}

void fail_on_file(const std::string &path) {
  fail(ATB_KIND_RUNTIME, path + ": " + std::generic_category().message(errno));
}

Source open_source(const std::string &path, MapFile map) {
  struct stat status {};
  if (stat(checked_path(path), &status) != 0)
    fail_on_file(path);
  if (!S_ISREG(status.st_mode))
    fail(ATB_KIND_RUNTIME,
         path + (S_ISDIR(status.st_mode)
                     ? " is a folder; name a file in it"
                     : " is not a regular file; read it yourself, and load from its bytes"));
  // The path may name another file by now, so the descriptor is asked again.
  int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0)
    fail_on_file(path);
  auto size = static_cast<uint64_t>(fstat(descriptor, &status) == 0 ? status.st_size : 0);
  return {descriptor, size, path, map == MapFile::Yes};
}

} // namespace atb
