// What differs between Windows and the other systems. Libraries and child processes are the shim's
// matter too, so those come from targets/shim/system/. On Windows, the program's manifest makes the
// C library's paths UTF-8. A function that fails sets errno.
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef _WIN32
#define SEPARATORS "/\\"
#define PYTHON "python"
#else
#define SEPARATORS "/"
#define PYTHON "python3"
#endif

// Once, before any output. Text is then written with the same bytes on every system.
void start_system(void);

bool make_one_folder(const char *path);
const char *make_temporary_folder(Arena *arena); // NULL if it fails
bool is_link(const char *path);

// Replaces what is at `to`.
bool move_file(const char *from, const char *to);

// Waits for the lock on a folder, by its real path. Returns -1 if there can be none.
intptr_t lock_folder(const char *path, bool alone);
void unlock_folder(intptr_t lock);
