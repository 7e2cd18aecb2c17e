// Runs another program, with no shell. The generator uses this too.
#ifndef ATENBIND_RUNNING_H
#define ATENBIND_RUNNING_H

#include "loading.h"

// Which of the program's streams are read. The others are dropped; with SYS_NO_STREAM, the program
// shares this one's, and its input too.
typedef enum { SYS_NO_STREAM, SYS_OUTPUT, SYS_OUTPUT_AND_ERRORS } sys_streams;

typedef void (*sys_reader)(const char *bytes, size_t count, void *data);

// `arguments` end with NULL, and the first is looked for on PATH. Returns the program's status, or
// -1 with errno set if it did not start.
static inline int sys_run(const char *const *arguments, sys_streams streams, sys_reader take,
                          void *data);

// Argument `index` of this program, as UTF-8. On Windows, it is put in `room`.
static inline const char *sys_argument(char **argv, int index, char room[LONGEST_PATH]);

#ifdef _WIN32
#include "windows/running.h"
#else
#include "posix/running.h"
#endif

#endif
