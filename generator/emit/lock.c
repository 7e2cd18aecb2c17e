#include "emit/lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

// A folder that cannot be made is reported by the write that follows.
Locks lock_outputs(Arena *arena, Outputs outputs, bool writing) {
  Strings folders = {0};
  EACH (output, outputs) {
    if (writing && !(*output)->dropped)
      make_folder(arena, (*output)->folder);
    const char *folder = real_path(arena, (*output)->folder);
    if (folder)
      PUSH(arena, folders, folder);
  }
  sort_unique(&folders); // in one order, so that no two runs wait for each other
  Locks locks = {0};
  EACH (folder, folders) {
    int file = open(*folder, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
      flock(file, writing ? LOCK_EX : LOCK_SH);
      PUSH(arena, locks, file);
    }
  }
  return locks;
}

void unlock_outputs(Locks locks) {
  EACH (file, locks)
    close(*file);
}
