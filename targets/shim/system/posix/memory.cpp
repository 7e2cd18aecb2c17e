#include "../memory.h"

#include <algorithm>
#include <fstream>
#include <string>

#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace atb::system {
namespace {

// A limit on any group above also holds. In a container, the root is its own group.
int64_t least_on_path(const std::string &root, std::string group, const char *file) {
  int64_t least = INT64_MAX;
  for (;; group.erase(group.rfind('/'))) {
    if (int64_t limit = 0; std::ifstream(root + group + "/" + file) >> limit && limit > 0)
      least = std::min(least, limit);
    if (group.find('/') == std::string::npos)
      return least;
  }
}

void *map_at(void *start, size_t size, int flags) {
  start = mmap(start, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  return start == MAP_FAILED ? nullptr : start;
}

} // namespace

void *map_pages(size_t size) noexcept {
  return map_at(nullptr, size, 0);
}

void empty_pages(void *start, size_t size) noexcept {
#ifdef __linux__
  madvise(start, size, MADV_DONTNEED);
#else // where that is only a hint
  map_at(start, size, MAP_FIXED);
#endif
}

bool refill_pages(void *, size_t) noexcept {
  return true;
}

const bool kCanUnmapPages = true;

void unmap_pages(void *start, size_t size) noexcept {
  munmap(start, size);
}

bool can_map(size_t size) noexcept {
  void *trial = map_pages(size);
  return trial && munmap(trial, size) == 0;
}

int64_t memory_limit() {
  static const int64_t limit = [] {
    int64_t least = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
    std::ifstream groups("/proc/self/cgroup");
    for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                             std::getline(groups, controllers, ':') &&
                                             std::getline(groups, group);)
      if (controllers.empty())
        least = std::min(least, least_on_path("/sys/fs/cgroup", group, "memory.max"));
      else if (controllers == "memory")
        least =
            std::min(least, least_on_path("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
    return least;
  }();
  return limit;
}

#ifdef __GLIBC__
void trim_heap() noexcept {
  malloc_trim(0);
}

int64_t resident_bytes() {
  int64_t size = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}
#else
void trim_heap() noexcept {}

int64_t resident_bytes() {
  return 0;
}
#endif

} // namespace atb::system
