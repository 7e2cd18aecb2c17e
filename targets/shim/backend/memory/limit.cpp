#include "limit.h"

#include <algorithm>
#include <fstream>
#include <string>

#include <sys/mman.h>
#include <unistd.h>

namespace atb {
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

} // namespace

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

bool host_can_allocate(int64_t bytes) {
  if (bytes < int64_t{64} << 20)
    return true;
  if (bytes > memory_limit())
    return false;
  auto size = static_cast<size_t>(bytes);
  void *trial = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap(trial, size) == 0;
}

} // namespace atb
