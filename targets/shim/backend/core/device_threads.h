// cuBLAS keeps a handle and a workspace of up to 32 MB for each thread that has used it, and cuDNN
// a cache of plans. A host that moves its tasks among a hundred threads would fill a device with
// those. So only a few threads have a permit to make such calls, and the others pass theirs to a
// few threads of the shim's own.
#pragma once

#include "routes.h"
#include "threads.h"

namespace atb {

// False if the call may run on this thread.
[[gnu::noinline]] bool needs_device_thread(Thread &thread, Route &route,
                                           const atb_value *arguments) noexcept;

// Waits for `run`, which one of the shim's threads calls. It runs here if none can be started.
atb_error *run_on_device_thread(atb_error *(*run)(atb_frame *) noexcept, atb_frame *frame) noexcept;

void give_back_device_permit(Thread &thread) noexcept;

// For a child of fork().
void forget_device_threads() noexcept;

} // namespace atb
