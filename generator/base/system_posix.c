#include "base/system.h"

#include "base/text.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

void start_system(void) {
  signal(SIGXFSZ, SIG_IGN); // a file size limit is then an error that we can clean up after
}

bool make_one_folder(const char *path) {
  return mkdir(path, 0777) == 0;
}

const char *make_temporary_folder(Arena *arena) {
  const char *parent = getenv("TMPDIR");
  return mkdtemp((char *)format(arena, "%s/atenbind-XXXXXX", parent && *parent ? parent : "/tmp"));
}

bool is_link(const char *path) {
  struct stat status;
  return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool move_file(const char *from, const char *to) {
  return rename(from, to) == 0;
}

intptr_t lock_folder(const char *path, bool alone) {
  int folder = open(path, O_RDONLY | O_CLOEXEC);
  if (folder >= 0)
    flock(folder, alone ? LOCK_EX : LOCK_SH);
  return folder;
}

void unlock_folder(intptr_t lock) {
  close((int)lock);
}
