#include "files.h"

#include "../core/errors.h"

#include <cerrno>
#include <system_error>

namespace atb {

const char *checked_path(const std::string &path) {
  if (path.find('\0') != std::string::npos)
    fail(ATB_KIND_VALUE, "a path holds a NUL character");
  return path.c_str();
}

void fail_on_file(const std::string &path) {
  fail(ATB_KIND_RUNTIME, path + ": " + std::generic_category().message(errno));
}

std::filesystem::file_status status_of(const std::string &path) {
  std::error_code error;
  return std::filesystem::status(system::path_of(checked_path(path)), error);
}

bool is_readable(const std::string &path) {
  uint64_t size = 0;
  int descriptor = system::open_to_read(checked_path(path), size);
  if (descriptor >= 0)
    system::close_file(descriptor);
  return descriptor >= 0;
}

Source open_source(const std::string &path, MapFile map) {
  std::filesystem::file_status status = status_of(path);
  if (exists(status) && !is_regular_file(status))
    fail(ATB_KIND_RUNTIME,
         path + (is_directory(status)
                     ? " is a folder; name a file in it"
                     : " is not a regular file; read it yourself, and load from its bytes"));
  uint64_t size = 0;
  int descriptor = system::open_to_read(path, size);
  if (descriptor < 0)
    fail_on_file(path);
  return {descriptor, size, path, map == MapFile::Yes};
}

void replace_file(const std::string &path, const std::function<bool(FILE *)> &write) {
  if (!system::replace_file(checked_path(path), write))
    fail_on_file(path);
}

} // namespace atb
