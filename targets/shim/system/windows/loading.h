// loading.h, for Windows 10 and later.
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <psapi.h>
#include <wchar.h>

#define IS_WINDOWS 1
#define SYSTEM_FAMILY "win"
#define LIBRARY_PREFIX ""
#define LIBRARY_SUFFIX ".dll"
#define LIBRARY_PATH "" // PATH often has the current folder, or another program's libtorch
#define PROGRAM_SUFFIX ".exe"

typedef SRWLOCK sys_mutex;
#define SYS_UNLOCKED SRWLOCK_INIT
#define sys_lock AcquireSRWLockExclusive
#define sys_unlock ReleaseSRWLockExclusive

static inline const wchar_t *sys_widen(const char *text, wchar_t wide[LONGEST_PATH]) {
  if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, LONGEST_PATH))
    *wide = 0;
  return wide;
}

// An absolute path. A long one gets the prefix that lifts the limit of 260 characters.
static inline const wchar_t *sys_wide_path(const char *path, wchar_t wide[LONGEST_PATH]) {
  const DWORD PREFIX = 8, LONGEST_PLAIN = MAX_PATH - 13;
  wchar_t given[LONGEST_PATH], *full = wide + PREFIX;
  DWORD length = GetFullPathNameW(sys_widen(path, given), LONGEST_PATH - PREFIX, full, NULL);
  if (!length || length >= LONGEST_PATH - PREFIX)
    return L"";
  if (length <= LONGEST_PLAIN || full[2] == L'?')
    return full;
  // NOLINTNEXTLINE(bugprone-not-null-terminated-result): the path follows the prefix
  return full[0] == L'\\' ? wmemcpy(full - 6, L"\\\\?\\UNC", 7) : wmemcpy(full - 4, L"\\\\?\\", 4);
}

// Without that prefix.
static inline bool sys_narrow_path(const wchar_t *wide, char path[LONGEST_PATH]) {
  bool is_shared = wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0;
  wide += is_shared ? 6 : wcsncmp(wide, L"\\\\?\\", 4) == 0 ? 4 : 0;
  if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, path, LONGEST_PATH, NULL, NULL))
    *path = '\0';
  for (char *at = path; *at; at++)
    if (*at == '\\' || (is_shared && at == path))
      *at = '/';
  return *path != '\0';
}

static inline const char *sys_variable(const char *name, char value[LONGEST_PATH]) {
  wchar_t wide_name[LONGEST_PATH], wide[LONGEST_PATH];
  DWORD length = GetEnvironmentVariableW(sys_widen(name, wide_name), wide, LONGEST_PATH);
  sys_narrow_path(length && length < LONGEST_PATH ? wide : L"", value);
  return value;
}

static inline bool sys_is_absolute(const char *path) {
  bool has_drive = path[0] && path[1] == ':' && (path[2] == '/' || path[2] == '\\');
  return has_drive || strspn(path, "/\\") == 2;
}

static inline bool sys_exists(const char *path) {
  wchar_t wide[LONGEST_PATH];
  return GetFileAttributesW(sys_wide_path(path, wide)) != INVALID_FILE_ATTRIBUTES;
}

static inline FILE *sys_open_text(const char *path) {
  wchar_t wide[LONGEST_PATH];
  FILE *file = NULL;
  return sys_exists(path) && _wfopen_s(&file, sys_wide_path(path, wide), L"rN") == 0 ? file : NULL;
}

static inline bool sys_real_path(const char *path, char real[LONGEST_PATH]) {
  wchar_t wide[LONGEST_PATH], followed[LONGEST_PATH];
  const wchar_t *full = sys_wide_path(path, wide);
  HANDLE file = CreateFileW(full, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                            OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  if (file == INVALID_HANDLE_VALUE)
    return false;
  DWORD length = GetFinalPathNameByHandleW(file, followed, LONGEST_PATH, 0);
  CloseHandle(file);
  return sys_narrow_path(length && length < LONGEST_PATH ? followed : full, real);
}

// NTFS keeps them in order.
static inline void sys_each_child(const char *folder, sys_visitor visit, void *data) {
  char name[LONGEST_PATH];
  wchar_t wide[LONGEST_PATH];
  WIN32_FIND_DATAW found;
  snprintf(name, sizeof name, "%.4000s/*", folder);
  HANDLE search = FindFirstFileW(sys_wide_path(name, wide), &found);
  if (search == INVALID_HANDLE_VALUE)
    return;
  do
    if (sys_narrow_path(found.cFileName, name))
      visit(name, data);
  while (FindNextFileW(search, &found));
  FindClose(search);
}

static inline bool sys_module_path(HMODULE module, char path[LONGEST_PATH]) {
  wchar_t wide[LONGEST_PATH];
  return GetModuleFileNameW(module, wide, LONGEST_PATH) && sys_narrow_path(wide, path);
}

static inline bool sys_executable(char path[LONGEST_PATH]) {
  return sys_module_path(NULL, path);
}

static inline bool sys_library_of(const void *address, char path[LONGEST_PATH]) {
  HMODULE module;
  DWORD how = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
  return GetModuleHandleExW(how, (const wchar_t *)address, &module) &&
         sys_module_path(module, path);
}

// The first module is the executable.
static inline void sys_each_library(sys_visitor visit, void *data) {
  HMODULE modules[1024];
  DWORD bytes = 0;
  char path[LONGEST_PATH];
  K32EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &bytes);
  for (size_t i = 1; i < (bytes < sizeof modules ? bytes : sizeof modules) / sizeof *modules; i++)
    if (sys_module_path(modules[i], path))
      visit(path, data);
}

// Windows says only that some module was not found. This reads the library's imports, and names the
// first that does not load.
static inline bool sys_name_missing(const char *path, int depth, char cause[LONGEST_PATH]) {
  wchar_t wide[LONGEST_PATH];
  HMODULE mapped = LoadLibraryExW(sys_wide_path(path, wide), NULL, LOAD_LIBRARY_AS_IMAGE_RESOURCE);
  if (!mapped)
    return false;
  const char *image = (const char *)((uintptr_t)mapped & ~(uintptr_t)3),
             *slash = strrchr(path, '/');
  const IMAGE_NT_HEADERS *headers =
      (const IMAGE_NT_HEADERS *)(image + ((const IMAGE_DOS_HEADER *)image)->e_lfanew);
  DWORD table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
  const IMAGE_IMPORT_DESCRIPTOR *entry = (const IMAGE_IMPORT_DESCRIPTOR *)(image + table);
  bool is_named = false;
  for (; table && entry->Name && !is_named; entry++) {
    char beside[LONGEST_PATH];
    const char *name = image + entry->Name;
    snprintf(beside, sizeof beside, "%.*s%s", slash ? (int)(slash + 1 - path) : 0, path, name);
    if (GetModuleHandleA(name))
      continue;
    if (slash && sys_exists(beside))
      is_named = depth < 8 && sys_name_missing(beside, depth + 1, cause);
    else if (!LoadLibraryExW(sys_widen(name, wide), NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS))
      is_named = snprintf(cause, LONGEST_PATH, "%.200s: it is missing, and %.3000s needs it", name,
                          path) > 0;
  }
  FreeLibrary(mapped);
  return is_named;
}

// Neither the current folder nor PATH is searched, for it or for what it needs.
static inline void *sys_load(const char *path, sys_binding binding, char cause[LONGEST_PATH]) {
  (void)binding;
  wchar_t wide[LONGEST_PATH];
  bool has_folder = strpbrk(path, "/\\") != NULL;
  DWORD places =
      LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | (has_folder ? LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR : 0);
  DWORD dialogs = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &dialogs);
  const wchar_t *file = has_folder ? sys_wide_path(path, wide) : sys_widen(path, wide);
  HMODULE library = LoadLibraryExW(file, NULL, places);
  DWORD error = GetLastError();
  char full[LONGEST_PATH];
  if (!library && !(error == ERROR_MOD_NOT_FOUND && has_folder && sys_narrow_path(file, full) &&
                    sys_name_missing(full, 0, cause)))
    snprintf(cause, LONGEST_PATH, "%.4000s: %s (error %lu)", path,
             error == ERROR_MOD_NOT_FOUND    ? "it was not found"
             : error == ERROR_PROC_NOT_FOUND ? "it has an undefined symbol"
             : error == ERROR_BAD_EXE_FORMAT ? "it is no DLL for this processor"
                                             : "it did not load",
             error);
  SetThreadErrorMode(dialogs, NULL);
  return library;
}

static inline sys_function sys_symbol(void *library, const char *name) {
  return (sys_function)GetProcAddress((HMODULE)library, name);
}

static inline void sys_add_library_folder(const char *folder) {
  wchar_t wide[LONGEST_PATH];
  AddDllDirectory(sys_wide_path(folder, wide));
}
