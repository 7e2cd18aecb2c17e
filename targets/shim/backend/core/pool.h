// Records that are found by a 32-bit index with no lock. They never move and are never destroyed,
// so a stale index is always safe to look at, even while the process exits.
#pragma once

#include "../locks.h"

#include <c10/macros/Macros.h>

#include <atomic>
#include <cstdint>
#include <new>
#include <vector>

namespace atb {

// An id is a generation and an index. Index zero is never given out, so id zero is nothing.
inline uint32_t index_of(uint64_t id) {
  return static_cast<uint32_t>(id);
}
inline uint32_t generation_of(uint64_t id) {
  return static_cast<uint32_t>(id >> 32);
}
inline uint64_t make_id(uint32_t generation, uint32_t index) {
  return uint64_t{generation} << 32 | index;
}

template <class Record> class Pool {
public:
  Record *find(uint32_t index) const {
    if (C10_UNLIKELY(index >= kChunkSize * kChunks))
      return nullptr;
    Record *chunk = chunks_[index / kChunkSize].load(std::memory_order_acquire);
    return C10_LIKELY(chunk) ? chunk + index % kChunkSize : nullptr;
  }

  // For an index that `take` gave.
  Record &at(uint32_t index) const {
    return chunks_[index / kChunkSize].load(std::memory_order_acquire)[index % kChunkSize];
  }

  // Fills `indices` with unused ones.
  [[gnu::noinline]] void take(uint32_t *indices, uint32_t count) {
    std::lock_guard<std::mutex> lock(mutex());
    while (!unused_ || unused_->size() < count)
      grow();
    for (uint32_t i = count; i--; unused_->pop_back())
      indices[i] = unused_->back();
  }

  [[gnu::noinline]] void give_back(const uint32_t *indices, uint32_t count) noexcept {
    std::lock_guard<std::mutex> lock(mutex());
    unused_->insert(unused_->end(), indices, indices + count); // grow reserved the room
  }

  // One past the highest index that exists.
  uint32_t end() const { return chunk_count_.load(std::memory_order_acquire) * kChunkSize; }

private:
  static constexpr uint32_t kChunkSize = 4096, kChunks = 65536;

  static std::mutex &mutex() {
    static std::mutex &of_this_kind = new_process_mutex();
    return of_this_kind;
  }

  void grow() {
    uint32_t first = end(), last = first + kChunkSize - 1;
    if (first == kChunkSize * kChunks)
      throw std::bad_alloc();
    if (!unused_)
      unused_ = new std::vector<uint32_t>;
    if (unused_->capacity() <= last)
      unused_->reserve(2 * size_t{last});
    chunks_[first / kChunkSize].store(new Record[kChunkSize], std::memory_order_release);
    chunk_count_.fetch_add(1, std::memory_order_release);
    for (uint32_t index = last; index && index >= first; index--)
      unused_->push_back(index);
  }

  std::atomic<Record *> chunks_[kChunks] = {};
  std::atomic<uint32_t> chunk_count_{0};
  std::vector<uint32_t> *unused_ = nullptr;
};

} // namespace atb
