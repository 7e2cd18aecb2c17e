#include <atenbind/abi.h>
#include <stdlib.h>

// Memory for a thread's call, which saves a malloc. Swift has no thread-local variables.
enum { ATB_SWIFT_BUFFER_BYTES = 1024 };

static inline void *atb_swift_thread_buffer(void) {
  static _Thread_local uint64_t buffer[ATB_SWIFT_BUFFER_BYTES / 8];
  return buffer;
}
