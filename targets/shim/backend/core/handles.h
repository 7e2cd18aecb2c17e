// The table behind handles. A call pins the slots of its arguments, and a slot that is released
// while pinned is emptied by the last call to leave it. So a release may race with a use.
#pragma once

#include <atenbind/abi.h>

#include <ATen/core/Tensor.h>

#include <atomic>
#include <memory>

namespace atb {

// Whatever a handle names that is not a tensor.
struct Object {
  virtual ~Object() = default;
  // What all the handles of one shared object have in common, and null for any other.
  virtual const void *identity() const = 0;
};

template <class T>
auto identity_of(const T &pointer, int) -> decltype(static_cast<const void *>(pointer.get())) {
  return pointer.get();
}

template <class T> const void *identity_of(const T &, long) {
  return nullptr;
}

template <class T> struct ObjectOf : Object {
  explicit ObjectOf(T held) : value(std::move(held)) {}
  const void *identity() const override { return identity_of(value, 0); }
  T value;
};

struct alignas(64) Slot {
  std::atomic<uint64_t> state{0}; // its generation, whether it is live, and its pins
  at::Tensor tensor;
  std::unique_ptr<Object> object;
  std::atomic<atb_scope> owner{0};
  // The tensor's memory is noted here, so that counting it never touches a tensor in use.
  std::atomic<void *> storage_or_next{nullptr}; // while the slot is not live, the next spare one
  std::atomic<int64_t> bytes{0};
  std::atomic<bool> is_foreign{false}; // no allocator counts those for us
  std::atomic<bool> is_on_accelerator{false};
  uint32_t index = 0;
  std::atomic<uint32_t> elements{0}; // up to what fits, and a top bit if the tensor is small
};

// A small tensor has at most this much storage, on the CPU, and at least one element.
constexpr int64_t kSmallBytes = 4096;

struct NewHandle {
  atb_handle handle;
  bool is_small;
};

NewHandle make_handle(at::Tensor &&tensor, atb_scope owner);
atb_handle make_handle(std::unique_ptr<Object> object, atb_scope owner);

// Returns null if the handle is not live.
Slot *pin(atb_handle handle) noexcept;
void unpin(Slot *slot) noexcept;

// After an operator that may have resized the slot's tensor.
void measure_again(Slot &slot) noexcept;

bool release(atb_handle handle) noexcept;
bool release_if_quick(atb_handle handle) noexcept;
void release_later(atb_handle handle) noexcept;
bool has_deferred() noexcept;
void release_deferred() noexcept;

// Guesses that need no pin. They are 0 for a handle that is not live, or is no tensor.
uint32_t elements_of(atb_handle handle) noexcept;
uint32_t elements_if_small(atb_handle handle) noexcept;
bool is_on_accelerator(atb_handle handle) noexcept;

bool is_owned_by(atb_handle handle, atb_scope scope) noexcept;

int64_t count_live_handles() noexcept;
int64_t count_live_bytes();

} // namespace atb
