#include "collections.h"

#include "../memory/accelerators.h"
#include "../memory/foreign.h"
#include "../memory/pressure.h"
#include "callbacks.h"
#include "exit.h"

namespace atb {
namespace {

std::atomic<atb_collector> hosts_collector{nullptr};

void release_what_was_left() noexcept {
  Inside inside(this_thread());
  release_deferred();
}

void end_collection(int64_t heap_bytes) noexcept {
  release_what_was_left();
  Inside inside(this_thread());
  note_collection_on_accelerators();
  note_collection({measure_foreign_bytes(), std::max<int64_t>(heap_bytes, 0)});
}

} // namespace

void set_collector(atb_collector collector) noexcept {
  hosts_collector = collector;
}

// A closure that libtorch lets go of may have been all that held another tensor, whose graph holds
// the next closure. Loans that are newer than the collection are other tasks', and would never end.
void collect() noexcept {
  atb_collector collector = hosts_collector.load();
  uint64_t first_new_loan = count_loans();
  int64_t heap_bytes = 0;
  note_start_of_collection();
  take_oldest_returned_loan();
  while (collector) {
    run_host_code([&] { heap_bytes = collector(); });
    release_what_was_left();
    if (take_oldest_returned_loan() >= first_new_loan)
      break;
  }
  end_collection(heap_bytes);
}

void note_hosts_collection() noexcept {
  end_collection(0);
}

// A thread of libtorch's may be unknown to the host's runtime, and a quick call holds that up.
bool collect_in_call() noexcept {
  const Thread &thread = this_thread();
  if (!hosts_collector.load() || !thread.depth.load() || thread.call_flags & ATB_ONLY_QUICK)
    return false;
  collect();
  return true;
}

} // namespace atb
