// What finding and loading a library needs of the system. It is all in headers, since each portable
// package carries a copy. A path that comes from here has forward slashes on every system.
#ifndef ATENBIND_LOADING_H
#define ATENBIND_LOADING_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define SYS_PRINTF(pattern, first) __attribute__((format(gnu_printf, pattern, first)))
#elif defined(__GNUC__) || defined(__clang__)
#define SYS_PRINTF(pattern, first) __attribute__((format(printf, pattern, first)))
#else
#define SYS_PRINTF(pattern, first)
#endif

enum { LONGEST_PATH = 4096 };

// Gets each name or path in turn.
typedef void (*sys_visitor)(const char *text, void *data);

// How a library's symbols are bound, on a system that has a choice.
typedef enum { SYS_LOCAL_NOW, SYS_LOCAL_LAZY, SYS_GLOBAL_LAZY } sys_binding;

// "" if it is not set. Like the system's loader, a program with raised rights trusts none.
static inline const char *sys_variable(const char *name, char value[LONGEST_PATH]);

static inline bool sys_is_absolute(const char *path);
static inline bool sys_exists(const char *path);
static inline FILE *sys_open_text(const char *path);

// With no links or dots. False if nothing is there.
static inline bool sys_real_path(const char *path, char real[LONGEST_PATH]);

// The names in a folder, in order.
static inline void sys_each_child(const char *folder, sys_visitor visit, void *data);

static inline bool sys_executable(char path[LONGEST_PATH]);

// The file of the library that holds an address.
static inline bool sys_library_of(const void *address, char path[LONGEST_PATH]);

// The path of each library that is loaded.
static inline void sys_each_library(sys_visitor visit, void *data);

// If a library that it needs is missing, `cause` starts with that one's name and a colon.
static inline void *sys_load(const char *path, sys_binding binding, char cause[LONGEST_PATH]);

typedef void (*sys_function)(void);
static inline sys_function sys_symbol(void *library, const char *name);

// Lets libraries that are loaded later find this folder's by name, on a system with no run paths.
static inline void sys_add_library_folder(const char *folder);

// Each system also has the type sys_mutex, with SYS_UNLOCKED, sys_lock and sys_unlock, and these:
//   IS_WINDOWS                      0 or 1
//   LIBRARY_PREFIX, LIBRARY_SUFFIX  around the name of a library's file
//   LIBRARY_PATH                    the variable in which its loader looks, or ""
//   PROGRAM_SUFFIX                  after the name of an executable
//   SYSTEM_FAMILY                   "linux", "osx" or "win"
#ifdef _WIN32
#include "windows/loading.h"
#else
#include "posix/loading.h"
#endif

// As .NET names a system, and so do the runtime archives.
#if defined(__x86_64__) || defined(_M_X64)
#define SYSTEM_NAME SYSTEM_FAMILY "-x64"
#elif defined(__aarch64__) || defined(_M_ARM64)
#define SYSTEM_NAME SYSTEM_FAMILY "-arm64"
#else
#define SYSTEM_NAME SYSTEM_FAMILY "-other"
#endif

#define LIBRARY_FILE(name) LIBRARY_PREFIX name LIBRARY_SUFFIX

// The shim's have the prefix on Windows too, where atenbind.dll would be F#'s Atenbind.dll.
#define OWN_LIBRARY(name) "lib" name LIBRARY_SUFFIX

// Takes the last part off a path.
static inline char *sys_to_folder(char *path) {
  char *slash = strrchr(path, '/');
  *(slash ? slash : path) = '\0';
  return path;
}

#endif
