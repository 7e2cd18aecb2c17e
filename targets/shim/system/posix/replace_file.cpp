#include "../files.h"

#include <cerrno>
#include <filesystem>
#include <memory>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace atb::system {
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

bool has_name(int descriptor, const std::string &name) {
  struct stat opened {
  }, named{};
  return fstat(descriptor, &opened) == 0 && lstat(name.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

// A writer holds a lock on its draft, so one that can be locked was left by a killed process.
bool remove_if_abandoned(const std::string &name) {
  int descriptor = open(name.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  bool is_removed = descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) == 0 &&
                    has_name(descriptor, name) && unlink(name.c_str()) == 0;
  if (descriptor >= 0)
    close(descriptor);
  return is_removed;
}

// The new file, in the target's folder. It has no name while it is written, where the file system
// allows that. A name is short, since the target's may be long, and is this machine's own, since
// locks may not reach another.
class Draft {
public:
  Draft(std::filesystem::path folder, mode_t mode) : folder_(std::move(folder)) {
    int descriptor = -1;
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0)
      descriptor = open(folder_.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
#endif
    if (descriptor < 0)
      take_a_name([&](const char *name) {
        descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 && (flock(descriptor, LOCK_EX), !has_name(descriptor, name))) {
          close(std::exchange(descriptor, -1)); // another save took it for abandoned
          errno = EEXIST;
        }
        return descriptor >= 0;
      });
    if (descriptor >= 0)
      file_.reset(fdopen(descriptor, "wb"));
  }

  ~Draft() {
    if (!name_.empty())
      unlink(name_.c_str());
  }

  FILE *file() const {
    return file_.get();
  }

  bool rename_to(const std::filesystem::path &target) {
    std::string opened = "/proc/self/fd/" + std::to_string(fileno(file()));
    flock(fileno(file()), LOCK_EX);
    if (name_.empty())
      take_a_name([&](const char *name) {
        return linkat(AT_FDCWD, opened.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
      });
    if (name_.empty() || rename(name_.c_str(), target.c_str()) != 0)
      return false;
    name_.clear();
    return true;
  }

private:
  template <class Create> void take_a_name(Create create) {
    char host[256] = {};
    gethostname(host, sizeof host - 1);
    std::string start = ".atenbind-" + std::to_string(std::hash<std::string>()(host)) + "-";
    for (int number = 0; name_.empty();) {
      std::string name = folder_ / (start + std::to_string(number) + ".part");
      if (create(name.c_str()))
        name_ = name;
      else if (errno != EEXIST)
        return;
      else if (!remove_if_abandoned(name))
        number++;
    }
  }

  std::filesystem::path folder_;
  std::string name_;
  File file_{nullptr, fclose};
};

// Only root may give a file away. If even the group is lost, its rights must not go to another.
bool inherit_rights(FILE *file, const struct stat &old) {
  bool has_group = fchown(fileno(file), old.st_uid, old.st_gid) == 0 ||
                   fchown(fileno(file), static_cast<uid_t>(-1), old.st_gid) == 0;
  // Some file systems have no modes, and refuse to set one.
  return fchmod(fileno(file), old.st_mode & (has_group ? 0777 : 0707)) == 0 || errno == EPERM ||
         errno == ENOTSUP;
}

} // namespace

bool replace_file(const std::string &path, const std::function<bool(FILE *)> &write) {
  struct stat old {};
  bool exists = stat(path.c_str(), &old) == 0;
  if (exists ? access(path.c_str(), W_OK) != 0 : errno != ENOENT)
    return false;
  int error = 0;
  if (exists && !S_ISREG(old.st_mode)) { // a pipe or a device is written to, not replaced
    File file(fopen(path.c_str(), "wbe"), fclose);
    if (file && write(file.get()) && fflush(file.get()) == 0)
      return true;
    error = errno;
  } else {
    std::filesystem::path target = follow_links(path);
    Draft draft(target.has_parent_path() ? target.parent_path() : ".", exists ? 0600 : 0666);
    FILE *file = draft.file();
    if (file && write(file) && fflush(file) == 0 && (!exists || inherit_rights(file, old)) &&
        fsync(fileno(file)) == 0 && draft.rename_to(target))
      return true;
    error = errno;
  }
  errno = error; // closing may have changed it
  return false;
}

} // namespace atb::system
