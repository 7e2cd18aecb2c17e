// From a function's id to the code that runs it.
#pragma once

#include "kernel.h"

namespace atb {

// What bounds a function's work: the sizes of its tensors, or those and its integers, or nothing.
enum class Pace : uint8_t { kUnknown, kByTensors, kByNumbers, kUnbounded };

struct Route {
  uint64_t id = 0;
  const atb_function *function = nullptr; // null if the shim has no such id
  void (*invoke)(Call &, Erased) = nullptr;
  Erased target = nullptr; // null if there is no kernel, and declared.h has the last word
  bool draws = false;      // its kernel may use a default generator
  std::atomic<Pace> pace{Pace::kUnknown};
  std::atomic<uint8_t> first_calls{0};
  std::atomic<int8_t> uses_libraries{-1}; // for device_threads.h; negative until it is known
};

// Joins the front's functions to the backend's kernels. It runs once, before any call.
void join_tables(const atb_function *const *tables);

Route &find_route(uint64_t id);

// The whole table, with its empty places.
at::ArrayRef<Route> all_routes();

} // namespace atb
