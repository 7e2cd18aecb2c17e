#include "handles.h"

#include "../../front/bridge.h"
#include "../memory/accelerators.h"
#include "../memory/allocator.h"
#include "../memory/foreign.h"
#include "../memory/pressure.h"
#include "pool.h"

#include <ATen/SparseCsrTensorImpl.h>
#include <ATen/SparseTensorImpl.h>

#include <unordered_map>

namespace atb {
namespace {

constexpr uint64_t kLive = uint64_t{1} << 31, kPins = kLive - 1;

// What a small tensor costs beyond its elements, so that many of those also bring a collection.
constexpr int64_t kHandleBytes = 512;

constexpr int64_t kQuickBytes = int64_t{1} << 20;

constexpr uint32_t kIsSmall = uint32_t{1} << 31;

Pool<Slot> slots;

// Each thread keeps a chain of unused slots, so that making and releasing a handle takes no lock.
constexpr uint32_t kSpareBatch = 128;

void push_spare(Thread &thread, Slot &slot) noexcept {
  slot.storage_or_next.store(std::exchange(thread.spare_slots, &slot), std::memory_order_relaxed);
  thread.spare_slot_count++;
}

Slot &pop_spare(Thread &thread) noexcept {
  Slot &slot = *thread.spare_slots;
  thread.spare_slots = static_cast<Slot *>(slot.storage_or_next.load(std::memory_order_relaxed));
  thread.spare_slot_count--;
  return slot;
}

[[gnu::cold, gnu::noinline]] void give_back_spares(Thread &thread) noexcept {
  uint32_t indices[kSpareBatch];
  std::generate_n(indices, kSpareBatch, [&] { return pop_spare(thread).index; });
  slots.give_back(indices, kSpareBatch);
}

[[gnu::cold, gnu::noinline]] void take_spares(Thread &thread) {
  uint32_t indices[kSpareBatch];
  slots.take(indices, kSpareBatch);
  for (uint32_t index : indices) {
    slots.at(index).index = index;
    push_spare(thread, slots.at(index));
  }
}

Slot &take_slot(Thread &thread) {
  if (!thread.spare_slot_count)
    take_spares(thread);
  return pop_spare(thread);
}

void return_slot(Thread &thread, Slot &slot) noexcept {
  if (thread.spare_slot_count == 2 * kSpareBatch)
    give_back_spares(thread);
  push_spare(thread, slot);
}

struct Memory {
  c10::intrusive_ptr_target *identity; // a storage, or a tensor that has none
  int64_t bytes;
  bool is_counted; // by the shim's allocator
};

Memory memory_of(const at::Tensor &tensor) noexcept;

[[gnu::cold, gnu::noinline]] int64_t bytes_without_storage(c10::TensorImpl *impl) noexcept {
  if (auto *sparse = dynamic_cast<at::SparseTensorImpl *>(impl))
    return memory_of(sparse->values()).bytes + memory_of(sparse->indices()).bytes;
  if (auto *sparse = dynamic_cast<at::SparseCsrTensorImpl *>(impl))
    return memory_of(sparse->values()).bytes + memory_of(sparse->plain_indices()).bytes +
           memory_of(sparse->compressed_indices()).bytes;
  return impl->is_mkldnn() ? impl->numel() * static_cast<int64_t>(impl->itemsize()) : 0;
}

Memory memory_of(const at::Tensor &tensor) noexcept {
  c10::TensorImpl *impl = tensor.unsafeGetTensorImpl();
  c10::StorageImpl *storage = impl->unsafe_storage().unsafeGetStorageImpl();
  if (C10_UNLIKELY(!storage))
    return {impl, bytes_without_storage(impl), tensor.is_cpu() && has_allocator()};
  if (C10_LIKELY(storage->data_ptr().get_deleter() == free_tensor_memory))
    return {storage, static_cast<int64_t>(storage->nbytes()), true};
  bool has_none =
      storage->device_type() == c10::DeviceType::Meta || impl->has_symbolic_sizes_strides();
  return {storage, has_none ? 0 : static_cast<int64_t>(storage->nbytes()), false};
}

// Returns true if no allocator counts the memory, so that this had to.
bool count_if_foreign(const at::Tensor &tensor, Memory memory) noexcept {
  if (C10_LIKELY(memory.is_counted) || !memory.bytes ||
      (!tensor.is_cpu() && follow_accelerator(tensor.device(), memory.bytes)))
    return false;
  count_foreign_bytes(memory.identity, memory.bytes);
  return true;
}

void note_elements(Slot &slot, Memory memory) noexcept {
  const c10::TensorImpl *impl = slot.tensor.unsafeGetTensorImpl();
  int64_t count =
      C10_UNLIKELY(slot.object || impl->has_symbolic_sizes_strides()) ? 0 : impl->numel();
  bool is_small =
      count && memory.is_counted && memory.bytes <= kSmallBytes && memory.identity != impl;
  slot.elements.store(std::min<int64_t>(count, kIsSmall - 1) | (is_small ? kIsSmall : 0),
                      std::memory_order_relaxed);
}

void note_memory(Slot &slot, Memory memory) noexcept {
  slot.storage_or_next.store(memory.identity, std::memory_order_relaxed);
  slot.bytes.store(memory.bytes, std::memory_order_relaxed);
  slot.is_on_accelerator.store(!memory.is_counted && memory.bytes && !slot.tensor.is_cpu(),
                               std::memory_order_relaxed);
  slot.is_foreign.store(count_if_foreign(slot.tensor, memory), std::memory_order_relaxed);
}

NewHandle publish(Slot &slot, Memory memory, atb_scope owner) noexcept {
  note_memory(slot, memory);
  note_elements(slot, memory);
  add_pressure(kHandleBytes);
  slot.owner.store(owner, std::memory_order_relaxed);
  uint64_t state = slot.state.load(std::memory_order_relaxed);
  NewHandle made{make_id(generation_of(state), slot.index),
                 (slot.elements.load(std::memory_order_relaxed) & kIsSmall) != 0};
  slot.state.store(state | kLive, std::memory_order_release);
  return made;
}

void empty(Slot &slot, uint64_t state) noexcept {
  Thread &thread = this_thread();
  add_pressure(-kHandleBytes);
  if (C10_UNLIKELY(slot.object))
    slot.object.reset();
  else
    slot.tensor.reset();
  if (C10_UNLIKELY(slot.is_foreign.load(std::memory_order_relaxed)))
    recount_foreign_bytes(static_cast<c10::intrusive_ptr_target *>(slot.storage_or_next.load()));
  // A slot that has used up its generations is retired, so that no handle ever comes back.
  if (C10_UNLIKELY(generation_of(state) == UINT32_MAX))
    return;
  slot.state.store(make_id(generation_of(state) + 1, 0), std::memory_order_relaxed);
  return_slot(thread, slot);
}

[[gnu::cold, gnu::noinline]] void empty_after_use(Slot &slot, uint64_t state) noexcept {
  empty(slot, state);
}

bool names_live(atb_handle handle, uint64_t state) {
  return C10_LIKELY((state & ~kPins) == (make_id(generation_of(handle), 0) | kLive));
}

uint32_t noted_elements(atb_handle handle) noexcept {
  const Slot *slot = slots.find(index_of(handle));
  return slot && names_live(handle, slot->state.load(std::memory_order_relaxed))
             ? slot->elements.load(std::memory_order_relaxed)
             : 0;
}

struct Deferred {
  atb_handle handle;
  Deferred *next;
};

std::atomic<Deferred *> deferred{nullptr};

[[gnu::cold, gnu::noinline]] void release_all(Deferred *entry) noexcept {
  while (entry) {
    release(entry->handle);
    delete std::exchange(entry, entry->next);
  }
}

template <class Visit> void each_live(Visit visit) {
  for (uint32_t index = 1, end = slots.end(); index < end; index++)
    if (Slot *slot = slots.find(index); slot->state.load(std::memory_order_acquire) & kLive)
      visit(*slot);
}

} // namespace

NewHandle make_handle(at::Tensor &&tensor, atb_scope owner) {
  Memory memory = memory_of(tensor);
  Thread &thread = this_thread();
  Slot &slot = take_slot(thread);
  slot.tensor = std::move(tensor);
  return publish(slot, memory, owner);
}

atb_handle make_handle(std::unique_ptr<Object> object, atb_scope owner) {
  Thread &thread = this_thread();
  Slot &slot = take_slot(thread);
  slot.object = std::move(object);
  return publish(slot, {nullptr, 0, true}, owner).handle;
}

Slot *pin(atb_handle handle) noexcept {
  Slot *slot = slots.find(index_of(handle));
  uint64_t state = slot ? slot->state.load(std::memory_order_relaxed) : 0;
  while (names_live(handle, state))
    if (C10_LIKELY(slot->state.compare_exchange_weak(state, state + 1, std::memory_order_acquire)))
      return slot;
  return nullptr;
}

void unpin(Slot *slot) noexcept {
  uint64_t state = slot->state.fetch_sub(1, std::memory_order_acq_rel) - 1;
  if (!(state & (kLive | kPins)))
    empty_after_use(*slot, state);
}

[[gnu::noinline]] void measure_again(Slot &slot) noexcept {
  if (!slot.tensor.defined())
    return;
  Memory memory = memory_of(slot.tensor);
  note_elements(slot, memory);
  if (memory.bytes != slot.bytes.load(std::memory_order_relaxed) ||
      memory.identity != slot.storage_or_next.load(std::memory_order_relaxed))
    note_memory(slot, memory);
}

[[gnu::hot, gnu::flatten]] bool release(atb_handle handle) noexcept {
  Slot *slot = slots.find(index_of(handle));
  uint64_t state = slot ? slot->state.load(std::memory_order_relaxed) : 0;
  while (names_live(handle, state))
    if (slot->state.compare_exchange_weak(state, state & ~kLive, std::memory_order_acq_rel)) {
      if (C10_LIKELY(!(state & kPins)))
        empty(*slot, state);
      return true;
    }
  return false;
}

// A graph, a gradient or a base may hold any amount of memory that the slot does not know of.
bool release_if_quick(atb_handle handle) noexcept {
  Slot *slot = pin(handle);
  if (!slot)
    return true;
  bool quick = !slot->object && !slot->tensor.requires_grad() &&
               slot->bytes.load(std::memory_order_relaxed) <= kQuickBytes;
  if (quick)
    release(handle);
  unpin(slot);
  return quick;
}

void release_later(atb_handle handle) noexcept {
  if (release_if_quick(handle))
    return;
  auto *entry = new (std::nothrow) Deferred{handle, deferred.load()};
  if (!entry)
    release(handle);
  while (entry && !deferred.compare_exchange_weak(entry->next, entry)) {
  }
}

bool has_deferred() noexcept {
  return deferred.load(std::memory_order_relaxed);
}

void release_deferred() noexcept {
  if (C10_UNLIKELY(has_deferred()))
    release_all(deferred.exchange(nullptr));
}

uint32_t elements_of(atb_handle handle) noexcept {
  return noted_elements(handle) & ~kIsSmall;
}

uint32_t elements_if_small(atb_handle handle) noexcept {
  uint32_t noted = noted_elements(handle);
  return noted & kIsSmall ? noted & ~kIsSmall : 0;
}

bool is_on_accelerator(atb_handle handle) noexcept {
  const Slot *slot = slots.find(index_of(handle));
  return slot && names_live(handle, slot->state.load(std::memory_order_relaxed)) &&
         slot->is_on_accelerator.load(std::memory_order_relaxed);
}

bool is_owned_by(atb_handle handle, atb_scope scope) noexcept {
  const Slot *slot = slots.find(index_of(handle));
  return slot && names_live(handle, slot->state.load(std::memory_order_acquire)) &&
         slot->owner.load(std::memory_order_relaxed) == scope;
}

int64_t count_live_handles() noexcept {
  int64_t count = 0;
  each_live([&](const Slot &) { count++; });
  return count;
}

int64_t count_live_bytes() {
  std::unordered_map<const void *, int64_t> sizes;
  each_live([&](const Slot &slot) {
    int64_t &size = sizes[slot.storage_or_next.load(std::memory_order_relaxed)];
    size = std::max(size, slot.bytes.load(std::memory_order_relaxed));
  });
  int64_t total = 0;
  for (const auto &entry : sizes)
    total += entry.second;
  return total;
}

} // namespace atb
