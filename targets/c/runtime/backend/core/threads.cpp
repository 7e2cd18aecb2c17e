#include "threads.h"

#include "exit.h"
#include "warnings.h"

#include <pthread.h>

namespace atb {
namespace {

std::atomic<Thread *> newest_record{nullptr};

Thread &take_record() {
  for (Thread *record = first_thread(); record; record = record->next)
    if (!record->is_taken.load(std::memory_order_relaxed) && !record->is_taken.exchange(true))
      return *record;
  auto *record = new Thread;
  record->next = newest_record.load();
  while (!newest_record.compare_exchange_weak(record->next, record)) {
  }
  return *record;
}

// A key's destructor runs after those of C++, which may still release tensors.
pthread_key_t make_key() {
  pthread_key_t key{};
  pthread_key_create(&key, [](void *record) {
    own_record = nullptr;
    forget_claims(static_cast<Thread *>(record)->claimant);
    static_cast<Thread *>(record)->is_taken.store(false);
  });
  return key;
}

} // namespace

ATB_QUICK_TLS __thread Thread *own_record = nullptr;

Thread &enrol_thread() noexcept {
  static const pthread_key_t key = make_key();
  Thread &record = take_record();
  record.thread_count = -1;
  record.calls = 0;
  record.nodes_seen = record.node_offset = 0;
  record.autograd = &c10::AutogradState::get_tls_state();
  record.keys = &c10::impl::raw_local_dispatch_key_set;
  pthread_setspecific(key, &record);
  watch_for_exit();
  catch_warnings_of_this_thread();
  return *(own_record = &record);
}

Thread *first_thread() noexcept {
  return newest_record.load(std::memory_order_acquire);
}

} // namespace atb
