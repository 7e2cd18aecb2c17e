#include "files.h"

#include "../core/errors.h"

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <memory>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace atb {
namespace {

using File = std::unique_ptr<FILE, int (*)(FILE *)>;

// The link's target need not exist yet.
std::filesystem::path follow_links(std::filesystem::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int links = 0; links < kMostLinks && std::filesystem::is_symlink(path, error); links++)
    path = path.parent_path() / std::filesystem::read_symlink(path, error);
  return path;
}

// Beside the target, so that it can be renamed; with a short name, since the target's may be long.
File create_draft(const std::filesystem::path &target, mode_t mode, std::string &draft) {
  static std::atomic<unsigned> serial{0};
  int descriptor = -1;
  do {
    draft = target.parent_path() /
            (".atenbind-" + std::to_string(getpid()) + "-" + std::to_string(serial++) + ".part");
    descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  } while (descriptor < 0 && errno == EEXIST);
  return {descriptor < 0 ? nullptr : fdopen(descriptor, "wb"), fclose};
}

// Only root may give a file away. If even the group is lost, its rights must not go to another.
bool inherit_rights(FILE *file, const struct stat &old) {
  bool has_group = fchown(fileno(file), old.st_uid, old.st_gid) == 0 ||
                   fchown(fileno(file), static_cast<uid_t>(-1), old.st_gid) == 0;
  // Some file systems have no modes, and refuse to set one.
  return fchmod(fileno(file), old.st_mode & (has_group ? 0777 : 0707)) == 0 || errno == EPERM ||
         errno == ENOTSUP;
}

} // namespace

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
  return {descriptor, size, path,
          map == MapFile::Always || (map == MapFile::IfReadOnly && !(status.st_mode & 0222))};
}

void replace_file(const std::string &path, const std::function<bool(FILE *)> &write) {
  struct stat old {};
  bool exists = stat(checked_path(path), &old) == 0;
  if (exists ? access(path.c_str(), W_OK) != 0 : errno != ENOENT)
    fail_on_file(path);
  if (exists && !S_ISREG(old.st_mode)) { // a pipe or a device is written to, not replaced
    File file(fopen(path.c_str(), "wbe"), fclose);
    if (!file || !write(file.get()) || fflush(file.get()) != 0)
      fail_on_file(path);
    return;
  }
  std::filesystem::path target = follow_links(path);
  std::string draft;
  File file = create_draft(target, exists ? 0600 : 0666, draft);
  if (!file)
    fail_on_file(path);
  try {
    if (!write(file.get()) || fflush(file.get()) != 0 ||
        (exists && !inherit_rights(file.get(), old)) || fsync(fileno(file.get())) != 0 ||
        rename(draft.c_str(), target.c_str()) != 0)
      fail_on_file(path);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
}

} // namespace atb
