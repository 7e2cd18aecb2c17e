// libtorch has a current device for each OS thread, and hosts move their tasks between threads. So
// the choice is the process's, and each thread follows it as its next call begins.
#pragma once

#include "threads.h"

#include <c10/core/Device.h>

namespace atb {

// The device has an index.
void choose_default_device(c10::Device device);

[[gnu::noinline]] void follow_default_device(Thread &thread);

} // namespace atb
