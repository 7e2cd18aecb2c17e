#include "emit/lock.h"

#include "base/system.h"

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
    intptr_t lock = lock_folder(*folder, writing);
    if (lock != -1)
      PUSH(arena, locks, lock);
  }
  return locks;
}

void unlock_outputs(Locks locks) {
  EACH (lock, locks)
    unlock_folder(*lock);
}
