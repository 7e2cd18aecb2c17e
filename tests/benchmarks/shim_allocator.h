// Gives a plain C++ program the shim's allocator of tensors.
#pragma once

#include <c10/core/CPUAllocator.h>

#include <dlfcn.h>

// The shim installs it as it starts. False if the library is no shim, or left libtorch's in place.
inline bool use_shim_allocator(void *library) {
  void *init = library ? dlsym(library, "atb_init") : nullptr;
  return init && !reinterpret_cast<void *(*)(int64_t, const char *)>(init)(1, nullptr) &&
         c10::GetCPUAllocator() != c10::GetDefaultCPUAllocator();
}
