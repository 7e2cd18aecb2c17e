#include "../files.h"

#include "errors.h"

#include <fcntl.h>
#include <io.h>

namespace atb::system {
namespace {

HANDLE handle_of(int descriptor) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(descriptor));
}

} // namespace

std::filesystem::path path_of(const std::string &text) {
  wchar_t buffer[LONGEST_PATH];
  const wchar_t *full = sys_wide_path(text.c_str(), buffer);
  return wcsncmp(full, L"\\\\?\\", 4) == 0 ? full : pure_path(text);
}

std::filesystem::path pure_path(const std::string &text) {
  wchar_t buffer[LONGEST_PATH];
  return sys_widen(text.c_str(), buffer);
}

std::string text_of(const std::filesystem::path &path) {
  char text[LONGEST_PATH];
  sys_narrow_path(path.c_str(), text);
  return text;
}

// Each user has a temporary folder of their own.
std::filesystem::path new_temporary_folder() {
  for (uint64_t number = GetTickCount64();; number++) {
    auto folder = std::filesystem::temp_directory_path() / ("atenbind-" + std::to_string(number));
    if (CreateDirectoryW(folder.c_str(), nullptr))
      return folder;
    if (fail_as_windows_says(); errno != EEXIST)
      return {};
  }
}

int open_to_read(const std::string &path, uint64_t &size) {
  HANDLE file = CreateFileW(path_of(path).c_str(), GENERIC_READ,
                            FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                            OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE)
    return fail_as_windows_says(), -1;
  LARGE_INTEGER bytes{};
  GetFileSizeEx(file, &bytes);
  size = static_cast<uint64_t>(bytes.QuadPart);
  int descriptor = _open_osfhandle(reinterpret_cast<intptr_t>(file), _O_RDONLY | _O_NOINHERIT);
  if (descriptor < 0)
    CloseHandle(file);
  return descriptor;
}

void close_file(int descriptor) {
  _close(descriptor);
}

int64_t read_at(int descriptor, uint64_t offset, void *into, uint32_t size) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  DWORD count = 0;
  if (ReadFile(handle_of(descriptor), into, size, &count, &place) ||
      GetLastError() == ERROR_HANDLE_EOF)
    return count;
  return fail_as_windows_says(), -1;
}

std::shared_ptr<char> map_file(int descriptor, uint64_t size) {
  HANDLE mapping =
      CreateFileMappingW(handle_of(descriptor), nullptr, PAGE_WRITECOPY, 0, 0, nullptr);
  if (!mapping)
    return nullptr;
  void *start = MapViewOfFile(mapping, FILE_MAP_COPY, 0, 0, size);
  CloseHandle(mapping);
  if (!start)
    return nullptr;
  return {static_cast<char *>(start), [](char *mapped) { UnmapViewOfFile(mapped); }};
}

} // namespace atb::system
