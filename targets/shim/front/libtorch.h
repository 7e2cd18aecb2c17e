// Finds the libtorch for a shim that may have moved since it was built, and loads it.
#ifndef ATENBIND_LIBTORCH_H
#define ATENBIND_LIBTORCH_H

#include <stdbool.h>

#ifdef __APPLE__
#define LIBRARY_SUFFIX ".dylib"
#else
#define LIBRARY_SUFFIX ".so"
#endif

enum { LONGEST_PATH = 4096, LONGEST_VERSION = 32 };

typedef struct {
  char folder[LONGEST_PATH];     // of the one that is, or would be, loaded; "" if there is none
  char release[LONGEST_VERSION]; // "" if it has no headers to tell by
  char tried[2 * LONGEST_PATH];  // the folders that hold none, one a line
  char cause[LONGEST_PATH];      // the loader's words, if loading failed
} atb_libtorch;

// Returns false if loading failed. It may also leave the loading to the backend's own run path.
bool atb_load_libtorch(const char *shim_folder, atb_libtorch *found);

#endif
