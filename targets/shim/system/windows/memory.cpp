#include "../memory.h"

#include "../loading.h"

#include <algorithm>

namespace atb::system {
namespace {

// One call can reach no further than one reservation, and a stretch may join several.
template <class Change> bool in_each_region(void *start, size_t size, Change change) {
  for (char *at = static_cast<char *>(start), *end = at + size; at < end;) {
    MEMORY_BASIC_INFORMATION region{};
    if (!VirtualQuery(at, &region, sizeof region))
      return false;
    size_t part = std::min<size_t>(region.RegionSize, end - at);
    if (!change(at, part))
      return false;
    at += part;
  }
  return true;
}

} // namespace

void *map_pages(size_t size) noexcept {
  return VirtualAlloc(nullptr, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void empty_pages(void *start, size_t size) noexcept {
  in_each_region(start, size,
                 [](char *at, size_t part) { return VirtualFree(at, part, MEM_DECOMMIT); });
}

bool refill_pages(void *start, size_t size) noexcept {
  bool is_whole = in_each_region(start, size, [](char *at, size_t part) {
    return VirtualAlloc(at, part, MEM_COMMIT, PAGE_READWRITE);
  });
  if (!is_whole)
    empty_pages(start, size);
  return is_whole;
}

const bool kCanUnmapPages = false;

void unmap_pages(void *start, size_t size) noexcept {
  empty_pages(start, size);
}

bool can_map(size_t size) noexcept {
  void *trial = map_pages(size);
  return trial && VirtualFree(trial, 0, MEM_RELEASE);
}

int64_t memory_limit() {
  static const int64_t limit = [] {
    MEMORYSTATUSEX machine{};
    machine.dwLength = sizeof machine;
    GlobalMemoryStatusEx(&machine);
    uint64_t least = machine.ullTotalPhys;
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION job{};
    QueryInformationJobObject(nullptr, JobObjectExtendedLimitInformation, &job, sizeof job,
                              nullptr);
    if (job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_PROCESS_MEMORY)
      least = std::min<uint64_t>(least, job.ProcessMemoryLimit);
    if (job.BasicLimitInformation.LimitFlags & JOB_OBJECT_LIMIT_JOB_MEMORY)
      least = std::min<uint64_t>(least, job.JobMemoryLimit);
    return static_cast<int64_t>(least);
  }();
  return limit;
}

void trim_heap() noexcept {}

int64_t resident_bytes() {
  return 0;
}

} // namespace atb::system
