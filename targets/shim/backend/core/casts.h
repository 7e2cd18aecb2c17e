// Under autocast, a weight is cast once in a block, until it changes.
//
// libtorch's own cache would miss a change to the weight, and knows nothing of a task that moves
// between threads. So it is off, and a call under autocast has a dispatch key whose only kernel
// answers autocast's conversions from the cache here.
#pragma once

#include <atenbind/abi.h>

#include <ATen/core/Tensor.h>

namespace atb {

// libtorch reserves this key for code outside it, and no tensor ever has it.
constexpr c10::DispatchKey kCastCacheKey = c10::DispatchKey::DeferredInit;

// Once, when libtorch has loaded.
void install_cast_cache();

// As atb_modes_hold and atb_modes_release.
void hold_casts(atb_modes modes) noexcept;
void release_casts(atb_modes modes) noexcept;

// For a write that the weight's version may not show, such as one through its `data`.
void forget_casts_of(const at::Tensor &written) noexcept;

} // namespace atb
