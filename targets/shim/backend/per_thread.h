// A record for each thread, which other threads can list.
#pragma once

#include "../front/bridge.h"
#include "../system/process.h"

#include <c10/macros/Macros.h>

#include <atomic>

namespace atb {

// The base of such a record. It outlives its thread and then serves another, so any thread may read
// the atomic fields of all of them. `Record` may define `start` and `stop`, which its thread runs.
template <class Record> class alignas(64) PerThread {
public:
  static Record &own() noexcept { return C10_LIKELY(own_) ? *own_ : enrol(); }
  static Record *own_if_any() noexcept { return own_; }
  static Record *first() noexcept { return newest_.load(std::memory_order_acquire); }

  bool is_taken() const noexcept { return is_taken_.load(); }

  void start() noexcept {}
  void stop() noexcept {}

  Record *next = nullptr;

private:
  static Record &take_unused() {
    for (Record *record = first(); record; record = record->next)
      if (!record->is_taken_.load(std::memory_order_relaxed) && !record->is_taken_.exchange(true))
        return *record;
    auto *record = new Record;
    record->next = newest_.load();
    while (!newest_.compare_exchange_weak(record->next, record)) {
    }
    return *record;
  }

  static void retire(void *record) {
    own_ = nullptr;
    static_cast<Record *>(record)->stop();
    static_cast<Record *>(record)->is_taken_.store(false);
  }

  [[gnu::cold, gnu::noinline]] static Record &enrol() noexcept {
    static const system::ThreadEnd end(retire);
    Record &record = take_unused();
    end.give(&record);
    record.start();
    return *(own_ = &record);
  }

  static inline ATB_QUICK_TLS thread_local Record *own_ = nullptr;
  static inline std::atomic<Record *> newest_{nullptr};
  std::atomic<bool> is_taken_{true};
};

// For a field that one thread writes: no locked instruction is needed.
template <class T> T add_own(std::atomic<T> &field, T amount) noexcept {
  T sum = field.load(std::memory_order_relaxed) + amount;
  field.store(sum, std::memory_order_relaxed);
  return sum;
}

} // namespace atb
