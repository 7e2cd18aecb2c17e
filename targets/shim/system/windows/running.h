// running.h, for Windows.
#include <errno.h>
#include <shellapi.h>

enum { SYS_LONGEST_COMMAND = 32767 };

// In quotes, as the C library will split it. Returns the new end, or NULL if it does not fit.
static inline wchar_t *sys_add_word(wchar_t *at, const wchar_t *limit, const char *word) {
  wchar_t wide[LONGEST_PATH];
  if (at + 2 * wcslen(sys_widen(word, wide)) + 4 > limit)
    return NULL;
  *at++ = L'"';
  for (const wchar_t *next = wide; *next; next++) {
    const wchar_t *after = next + wcsspn(next, L"\\");
    if (*next == L'"' || (*next == L'\\' && (!*after || *after == L'"')))
      *at++ = L'\\';
    *at++ = *next;
  }
  return wmemcpy(at, L"\" ", 3) + 2;
}

// CreateProcess would look in the current folder first.
static inline bool sys_find_program(const char *name, wchar_t path[LONGEST_PATH]) {
  static wchar_t folders[SYS_LONGEST_COMMAND];
  wchar_t wide[LONGEST_PATH];
  bool has_folder = strpbrk(name, "/\\") != NULL;
  if (!has_folder && !GetEnvironmentVariableW(L"PATH", folders, SYS_LONGEST_COMMAND))
    return false;
  const wchar_t *file = has_folder ? sys_wide_path(name, wide) : sys_widen(name, wide);
  return SearchPathW(has_folder ? NULL : folders, file, L".exe", LONGEST_PATH, path, NULL) != 0;
}

static inline int sys_run(const char *const *arguments, sys_streams streams, sys_reader take,
                          void *data) {
  static wchar_t command[SYS_LONGEST_COMMAND];
  wchar_t program[LONGEST_PATH], *end = command;
  for (const char *const *word = arguments; *word && end; word++)
    end = sys_add_word(end, command + SYS_LONGEST_COMMAND, *word);
  SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
  HANDLE ours, theirs;
  if (!end || !sys_find_program(arguments[0], program) ||
      !CreatePipe(&ours, &theirs, &inherited, 0)) {
    errno = end ? ENOENT : E2BIG;
    return -1;
  }
  SetHandleInformation(ours, HANDLE_FLAG_INHERIT, 0);
  HANDLE nothing =
      CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                  &inherited, OPEN_EXISTING, 0, NULL);
  STARTUPINFOW start;
  memset(&start, 0, sizeof start);
  start.cb = sizeof start;
  start.dwFlags = STARTF_USESTDHANDLES;
  bool shares = streams == SYS_NO_STREAM;
  start.hStdInput = shares ? GetStdHandle(STD_INPUT_HANDLE) : nothing;
  start.hStdOutput = shares ? GetStdHandle(STD_OUTPUT_HANDLE) : theirs;
  start.hStdError = shares                  ? GetStdHandle(STD_ERROR_HANDLE)
                    : streams == SYS_OUTPUT ? nothing
                                            : theirs;
  PROCESS_INFORMATION child;
  bool has_started =
      CreateProcessW(program, command, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child);
  CloseHandle(theirs);
  CloseHandle(nothing);
  char chunk[4096];
  for (DWORD count; has_started && !shares && ReadFile(ours, chunk, sizeof chunk, &count, NULL);)
    take(chunk, count, data);
  CloseHandle(ours);
  if (!has_started) {
    errno = ENOEXEC;
    return -1;
  }
  DWORD status = 1;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &status);
  CloseHandle(child.hThread);
  CloseHandle(child.hProcess);
  return status > 255 ? 255 : (int)status;
}

static inline const char *sys_argument(char **argv, int index, char room[LONGEST_PATH]) {
  int count = 0;
  wchar_t **words = CommandLineToArgvW(GetCommandLineW(), &count);
  bool is_read = words && index < count &&
                 WideCharToMultiByte(CP_UTF8, 0, words[index], -1, room, LONGEST_PATH, NULL, NULL);
  LocalFree(words);
  return is_read ? room : argv[index];
}
