#include "shared_storage.h"

#include "../locks.h"

namespace atb {
namespace {

// What such a storage has as the context of its data.
struct SharedMemory {
  std::shared_ptr<c10::DataPtr> memory = std::make_shared<c10::DataPtr>();
  bool is_lent = false;
};

void drop_shared_memory(void *context) {
  delete static_cast<SharedMemory *>(context);
}

std::mutex &sharing_mutex() {
  static std::mutex &mutex = new_process_mutex();
  return mutex;
}

SharedMemory *shared_memory_of(const c10::Storage &storage) {
  return storage.data_ptr().cast_context<SharedMemory>(drop_shared_memory);
}

SharedMemory &share_memory(const c10::Storage &storage) {
  if (!shared_memory_of(storage)) {
    const c10::DataPtr &pointer = storage.mutable_data_ptr();
    auto *shared = new SharedMemory;
    // Other threads may be reading the storage, and see the same address throughout.
    c10::DataPtr own(pointer.get(), shared, drop_shared_memory, pointer.device());
    *shared->memory = storage.set_data_ptr(std::move(own));
  }
  return *shared_memory_of(storage);
}

} // namespace

PinnedStorage::PinnedStorage(const c10::Storage &storage) {
  std::lock_guard<std::mutex> guard(sharing_mutex());
  memory_ = share_memory(storage).memory;
}

void note_lent_storage(const c10::Storage &storage) {
  std::lock_guard<std::mutex> guard(sharing_mutex());
  share_memory(storage).is_lent = true;
}

bool is_shared_with_host(const c10::Storage &storage) {
  std::lock_guard<std::mutex> guard(sharing_mutex());
  const SharedMemory *shared = shared_memory_of(storage);
  return shared && (shared->is_lent || shared->memory.use_count() > 1);
}

} // namespace atb
