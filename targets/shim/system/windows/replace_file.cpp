#include "../files.h"

#include "errors.h"

#include <atomic>
#include <vector>

#include <fcntl.h>
#include <io.h>

namespace atb::system {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<FILE, int (*)(FILE *)>;

File open_to_write(const fs::path &path, DWORD access, DWORD how, void *rights) {
  SECURITY_ATTRIBUTES security{sizeof security, rights, FALSE};
  HANDLE file = CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_DELETE, &security,
                            how, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE)
    return fail_as_windows_says(), File(nullptr, fclose);
  int descriptor = _open_osfhandle(reinterpret_cast<intptr_t>(file), _O_WRONLY | _O_NOINHERIT);
  if (descriptor < 0)
    CloseHandle(file);
  return {descriptor < 0 ? nullptr : _fdopen(descriptor, "wb"), fclose};
}

// Empty if there is no such file, or its file system has no rights.
std::vector<char> rights_of(const fs::path &path) {
  DWORD size = 0;
  GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, nullptr, 0, &size);
  std::vector<char> rights(size);
  if (size &&
      !GetFileSecurityW(path.c_str(), DACL_SECURITY_INFORMATION, rights.data(), size, &size))
    rights.clear();
  return rights;
}

// The new file, in the target's folder. Until it is renamed, Windows deletes it when it is closed,
// as it is when the process is killed.
class Draft {
public:
  explicit Draft(const std::string &target) {
    static std::atomic<uint64_t> drafts{0};
    std::vector<char> rights = rights_of(path_of(target));
    std::string start = target.substr(0, target.rfind('/')) + "/.atenbind-" +
                        std::to_string(GetCurrentProcessId()) + "-";
    do
      file_ =
          open_to_write(path_of(start + std::to_string(drafts++) + ".part"), GENERIC_WRITE | DELETE,
                        CREATE_NEW, rights.empty() ? nullptr : rights.data());
    while (!file_ && errno == EEXIST);
    if (file_)
      set_doomed(true);
  }

  FILE *file() const { return file_.get(); }

  // A scanner, or a reader on a file system with no POSIX renaming, may have the target for a
  // moment.
  bool rename_to(const std::string &target) {
    wchar_t buffer[LONGEST_PATH];
    const std::wstring name = sys_wide_path(target.c_str(), buffer);
    if (!FlushFileBuffers(handle()))
      return fail_as_windows_says();
    for (DWORD pause = 1; pause < 4000; pause *= 2) {
      if (set_doomed(false) && (rename(name, true) || rename(name, false)))
        return true;
      fail_as_windows_says();
      set_doomed(true);
      if (errno != EACCES)
        break;
      Sleep(pause);
    }
    return false;
  }

private:
  HANDLE handle() const { return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(file()))); }

  bool set_doomed(bool is_doomed) {
    FILE_DISPOSITION_INFO fate{is_doomed};
    return SetFileInformationByHandle(handle(), FileDispositionInfo, &fate, sizeof fate);
  }

  // With POSIX's rules, the target may be open. The flags take the place of ReplaceIfExists.
  bool rename(const std::wstring &name, bool as_posix) {
    constexpr auto kRenameInfoEx = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
    const DWORD flags = as_posix ? 3 : 1;
    std::vector<char> memory(sizeof(FILE_RENAME_INFO) + name.size() * sizeof(wchar_t));
    auto *request = reinterpret_cast<FILE_RENAME_INFO *>(memory.data());
    memcpy(request, &flags, sizeof flags);
    request->FileNameLength = static_cast<DWORD>(name.size() * sizeof(wchar_t));
    memcpy(memory.data() + offsetof(FILE_RENAME_INFO, FileName), name.data(),
           request->FileNameLength);
    return SetFileInformationByHandle(handle(), as_posix ? kRenameInfoEx : FileRenameInfo, request,
                                      static_cast<DWORD>(memory.size()));
  }

  File file_{nullptr, fclose};
};

} // namespace

bool replace_file(const std::string &path, const std::function<bool(FILE *)> &write) {
  wchar_t buffer[LONGEST_PATH];
  const wchar_t *full = sys_wide_path(path.c_str(), buffer);
  if (wcsncmp(full, L"\\\\.\\", 4) == 0) { // a pipe or a device is written to, not replaced
    File file = open_to_write(full, GENERIC_WRITE, OPEN_EXISTING, nullptr);
    return file && write(file.get()) && fflush(file.get()) == 0;
  }
  DWORD old = GetFileAttributesW(full);
  if (old != INVALID_FILE_ATTRIBUTES &&
      old & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY)) {
    errno = old & FILE_ATTRIBUTE_DIRECTORY ? EISDIR : EACCES;
    return false;
  }
  char target[LONGEST_PATH];
  if (!sys_real_path(path.c_str(), target) && !sys_narrow_path(full, target)) {
    errno = path.empty() ? ENOENT : ENAMETOOLONG;
    return false;
  }
  int error = 0;
  {
    Draft draft(target);
    if (FILE *file = draft.file();
        file && write(file) && fflush(file) == 0 && draft.rename_to(target))
      return true;
    error = errno;
  }
  errno = error; // closing may have changed it
  return false;
}

} // namespace atb::system
