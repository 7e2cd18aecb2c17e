#include "../files.h"

#include <cerrno>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace atb::system {

std::filesystem::path path_of(const std::string &text) {
  return text;
}

std::filesystem::path pure_path(const std::string &text) {
  return text;
}

std::string text_of(const std::filesystem::path &path) {
  return path;
}

std::filesystem::path new_temporary_folder() {
  std::string folder = std::filesystem::temp_directory_path() / "atenbind-XXXXXX";
  return mkdtemp(folder.data()) ? folder : "";
}

int open_to_read(const std::string &path, uint64_t &size) {
  int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status {};
  size = descriptor >= 0 && fstat(descriptor, &status) == 0 ? status.st_size : 0;
  return descriptor;
}

void close_file(int descriptor) {
  close(descriptor);
}

int64_t read_at(int descriptor, uint64_t offset, void *into, uint32_t size) {
  for (;;)
    if (ssize_t count = pread(descriptor, into, size, static_cast<off_t>(offset));
        count >= 0 || errno != EINTR)
      return count;
}

std::shared_ptr<char> map_file(int descriptor, uint64_t size) {
  void *start =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor, 0);
  if (start == MAP_FAILED)
    return nullptr;
  return {static_cast<char *>(start), [size](char *mapped) { munmap(mapped, size); }};
}

} // namespace atb::system
