// Loads the backend, and with it libtorch, once.
#ifndef ATENBIND_LOAD_H
#define ATENBIND_LOAD_H

#include "bridge.h"

#include <stdatomic.h>

extern const atb_function *const atb_function_tables[];
extern _Atomic(const atb_backend *) atb_loaded_backend;

ATB_COLD const atb_backend *atb_load_backend(void);

// Returns NULL if loading failed; atb_load_error then says why.
static inline const atb_backend *atb_get_backend(void) {
  const atb_backend *backend = atomic_load_explicit(&atb_loaded_backend, memory_order_acquire);
  return backend ? backend : atb_load_backend();
}

ATB_COLD atb_error *atb_load_error(void);

#endif
