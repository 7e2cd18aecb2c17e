#include "base/system.h"

#include "../../targets/shim/system/loading.h"
#include "base/text.h"

#include <direct.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>

void start_system(void) {
  _fmode = _O_BINARY;
  _setmode(_fileno(stdout), _O_BINARY);
  _setmode(_fileno(stderr), _O_BINARY);
  SetConsoleOutputCP(CP_UTF8);
}

bool make_one_folder(const char *path) {
  return _mkdir(path) == 0;
}

const char *make_temporary_folder(Arena *arena) {
  char parent[MAX_PATH + 1] = "";
  GetTempPathA(sizeof parent, parent);
  for (unsigned long number = GetTickCount();; number++) {
    const char *folder = format(arena, "%satenbind-%lu", parent, number);
    if (make_one_folder(folder))
      return folder;
    if (errno != EEXIST)
      return NULL;
  }
}

bool is_link(const char *path) {
  DWORD attributes = GetFileAttributesA(path);
  return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT;
}

bool move_file(const char *from, const char *to) {
  errno = EACCES; // as when another program has the file open
  return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING);
}

// A folder cannot be locked, so a mutex is named after it. Readers take turns too.
intptr_t lock_folder(const char *path, bool alone) {
  (void)alone;
  char name[64];
  snprintf(name, sizeof name, "atenbind-%016llx", (unsigned long long)hash_string(path));
  HANDLE mutex = CreateMutexA(NULL, FALSE, name);
  if (mutex)
    WaitForSingleObject(mutex, INFINITE);
  return mutex ? (intptr_t)mutex : -1;
}

void unlock_folder(intptr_t lock) {
  ReleaseMutex((HANDLE)lock);
  CloseHandle((HANDLE)lock);
}
