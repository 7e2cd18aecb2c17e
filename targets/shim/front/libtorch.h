// Finds the libtorch for a shim that may have moved since it was built, and loads it.
#ifndef ATENBIND_LIBTORCH_H
#define ATENBIND_LIBTORCH_H

#include "../system/loading.h"

enum { LONGEST_VERSION = 32 };

typedef struct {
  char folder[LONGEST_PATH];     // of the one that is, or would be, loaded; "" if there is none
  char release[LONGEST_VERSION]; // "" if it has no headers to tell by
  char tried[2 * LONGEST_PATH];  // the folders that hold none, one a line
  char cause[LONGEST_PATH];      // the loader's words, if loading failed
  bool is_loaded;
} atb_libtorch;

// Returns false if loading failed. If it finds none, the system's loader may yet give the backend
// one: call this again then, for the accelerators' libraries.
bool atb_load_libtorch(const char *shim_folder, atb_libtorch *found);

#endif
