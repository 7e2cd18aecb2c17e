#include "shared_storage.h"

#include "../locks.h"

#include <unordered_map>

namespace atb {
namespace {

struct SharedMemory {
  std::shared_ptr<c10::DataPtr> memory = std::make_shared<c10::DataPtr>();
  bool is_lent = false;
};

// Such a storage gets a new deleter, but keeps its context where that is its own. The allocator of
// pinned memory finds by it the block that a non-blocking copy is still reading.
struct SharedStorages {
  std::mutex &mutex = new_process_mutex();
  std::unordered_map<void *, SharedMemory> by_context;
};

SharedStorages &shared_storages() {
  static SharedStorages &all = *new SharedStorages;
  return all;
}

void drop_shared_memory(void *context) {
  std::unique_lock<std::mutex> lock(shared_storages().mutex);
  auto entry = shared_storages().by_context.extract(context);
  lock.unlock(); // the memory's own deleter may be a host's
}

SharedMemory *shared_memory_of(const c10::Storage &storage) {
  const c10::DataPtr &pointer = storage.data_ptr();
  return pointer.get_deleter() == drop_shared_memory
             ? &shared_storages().by_context.at(pointer.get_context())
             : nullptr;
}

SharedMemory &share_memory(const c10::Storage &storage) {
  if (SharedMemory *shared = shared_memory_of(storage))
    return *shared;
  auto &by_context = shared_storages().by_context;
  const c10::DataPtr &pointer = storage.mutable_data_ptr();
  SharedMemory fresh;
  void *context = pointer.get_context();
  if (!context || by_context.count(context))
    context = fresh.memory.get();
  SharedMemory &shared = by_context[context] = std::move(fresh);
  // Other threads may be reading the storage, and see the same address throughout.
  *shared.memory =
      storage.set_data_ptr({pointer.get(), context, drop_shared_memory, pointer.device()});
  return shared;
}

} // namespace

HeldStorage::HeldStorage(const c10::Storage &storage) {
  std::lock_guard<std::mutex> guard(shared_storages().mutex);
  memory_ = share_memory(storage).memory;
}

void note_lent_storage(const c10::Storage &storage) {
  std::lock_guard<std::mutex> guard(shared_storages().mutex);
  share_memory(storage).is_lent = true;
}

bool is_shared_with_host(const c10::Storage &storage) {
  std::lock_guard<std::mutex> guard(shared_storages().mutex);
  const SharedMemory *shared = shared_memory_of(storage);
  return shared && (shared->is_lent || shared->memory.use_count() > 1);
}

} // namespace atb
