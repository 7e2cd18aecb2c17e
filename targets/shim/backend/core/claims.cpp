#include "claims.h"

#include "threads.h"

#include <ATen/core/Tensor.h>

#include <algorithm>
#include <condition_variable>

namespace atb {

// The writers that are waiting or running. While there is none, readers touch only their own data.
struct ClaimTable {
  using Lock = std::unique_lock<std::mutex>;

  std::mutex &mutex = new_process_mutex();
  std::condition_variable changed;
  std::vector<WriteClaim *> writers;
  static inline std::atomic<int> writer_count{0};
  static inline std::atomic<uint64_t> newest_ticket{0};

  static ClaimTable &get() {
    static ClaimTable &table = *new ClaimTable;
    return table;
  }

  // Whether the writer conflicts with the claims that are granted, or with those that are wanted.
  static bool meets(WriteClaim &writer, const ReadClaims &reads, bool granted) {
    auto part = [granted](const auto &list, size_t count) {
      c10::ArrayRef all(list);
      return granted ? all.slice(0, count) : all.slice(count);
    };
    if (writer.keys_.has_any_of(part(reads.keys, reads.granted_keys)))
      return true;
    for (GraphClaim *graph : part(reads.graphs, reads.granted_graphs))
      if (!writer.serves_a_graph_ &&
          (writer.meets_every_graph_ || writer.keys_.meets(graph->keys())))
        return true;
    return false;
  }

  static bool is_ahead(const WriteClaim &writer, const Claimant &other) {
    return &writer.owner_ != &other &&
           (writer.is_running_ ||
            (writer.ticket_ <= other.reads.ticket && !other.reads.serves_a_graph));
  }

  bool can_read(const Claimant &reader) const {
    return std::none_of(writers.begin(), writers.end(), [&](WriteClaim *writer) {
      return is_ahead(*writer, reader) && meets(*writer, reader.reads, false);
    });
  }

  bool can_write(WriteClaim &writer) const {
    for (WriteClaim *other : writers)
      if (is_ahead(*other, writer.owner_) && other->keys_.meets(writer.keys_))
        return false;
    for (Thread *thread = Thread::first(); thread; thread = thread->next) {
      Claimant &other = thread->claimant;
      if (&other == &writer.owner_)
        continue;
      std::lock_guard<SpinLock> guard(other.lock);
      bool is_older = other.reads.ticket < writer.ticket_ && !writer.serves_a_graph_;
      if (meets(writer, other.reads, true) || (is_older && meets(writer, other.reads, false)))
        return false;
    }
    return can_read(writer.owner_);
  }

  static void grant(ReadClaims &reads) {
    reads.granted_keys = reads.keys.size();
    reads.granted_graphs = reads.graphs.size();
  }

  // A writer raises the count before it takes its ticket, and only then looks at each reader. So a
  // reader that sees no writer is older than the next one, and is seen by it.
  template <class Add> static void read(Thread &thread, Add add) {
    Claimant &reader = thread.claimant;
    std::unique_lock<SpinLock> own(reader.lock);
    if (reader.reads.empty())
      reader.reads.ticket = newest_ticket.load();
    reader.reads.serves_a_graph |= !thread.depth.load(std::memory_order_relaxed);
    add(reader.reads);
    if (C10_LIKELY(!writer_count.load()))
      return grant(reader.reads);
    own.unlock();
    get().wait_to_read(thread);
  }

  [[gnu::noinline]] void wait_to_read(Thread &thread) {
    Lock lock(mutex);
    for (; !can_read(thread.claimant); changed.wait(lock))
      if (thread.call_flags & ATB_ONLY_QUICK)
        throw WouldWait();
    std::lock_guard<SpinLock> own(thread.claimant.lock);
    grant(thread.claimant.reads);
  }

  template <class Remove> static void drop(Claimant &reader, Remove remove) noexcept {
    reader.lock.lock();
    remove(reader.reads);
    grant(reader.reads);
    reader.lock.unlock();
    if (C10_UNLIKELY(writer_count.load())) {
      Lock lock(get().mutex);
      get().changed.notify_all();
    }
  }

  void begin(WriteClaim &writer) {
    Claimant &owner = writer.owner_;
    Lock lock(mutex);
    writers.push_back(&writer);
    writer_count++;
    owner.lock.lock();
    writer.serves_a_graph_ = owner.reads.serves_a_graph;
    owner.reads.ticket = writer.ticket_ = ++newest_ticket;
    owner.reads.granted_keys = owner.reads.granted_graphs = 0;
    owner.lock.unlock();
    changed.notify_all();
    try {
      changed.wait(lock, [&] { return can_write(writer); });
    } catch (const std::bad_alloc &) {
      lock.unlock();
      end(writer);
      throw;
    }
    writer.is_running_ = true;
    std::lock_guard<SpinLock> own(owner.lock);
    grant(owner.reads);
  }

  void end(WriteClaim &writer) noexcept {
    Lock lock(mutex);
    writers.erase(std::find(writers.begin(), writers.end(), &writer));
    writer_count--;
    changed.notify_all();
  }
};

ClaimKeys &ClaimKeys::add(ClaimKey key) {
  if (key)
    keys_.push_back(key);
  is_sorted_ = false;
  return *this;
}

ClaimKeys &ClaimKeys::add_values(const c10::TensorImpl &tensor) {
  return add(&tensor).add(tensor.unsafe_storage().unsafeGetStorageImpl());
}

ClaimKeys &ClaimKeys::add_gradient(const at::Tensor &tensor) {
  return add(reinterpret_cast<const char *>(tensor.unsafeGetTensorImpl()) + 1);
}

void ClaimKeys::sort() {
  if (!std::exchange(is_sorted_, true))
    std::sort(keys_.begin(), keys_.end(), std::less<>());
}

bool ClaimKeys::has_any_of(c10::ArrayRef<ClaimKey> keys) {
  if (!keys.empty())
    sort();
  return std::any_of(keys.begin(), keys.end(), [&](ClaimKey key) {
    return std::binary_search(keys_.begin(), keys_.end(), key, std::less<>());
  });
}

bool ClaimKeys::meets(ClaimKeys &other) {
  return keys_.size() < other.keys_.size() ? other.has_any_of(keys_) : has_any_of(other.keys_);
}

void claim_reads(c10::ArrayRef<ClaimKey> keys) {
  ClaimTable::read(this_thread(), [&](ReadClaims &reads) {
    for (ClaimKey key : keys)
      reads.keys.push_back(key);
  });
}

void claim_reads_of(c10::ArrayRef<at::Tensor> tensors) {
  ClaimTable::read(this_thread(), [&](ReadClaims &reads) {
    for (const at::Tensor &tensor : tensors)
      reads.keys.push_back(tensor.unsafeGetTensorImpl());
  });
}

void drop_read_claims(Claimant &claimant) noexcept {
  ClaimTable::drop(claimant, [](ReadClaims &reads) { reads.keys.clear(); });
}

void forget_claims(Claimant &claimant) noexcept {
  ClaimTable::drop(claimant, [](ReadClaims &reads) { reads = {}; });
}

GraphClaim::GraphClaim(c10::function_ref<void(ClaimKeys &)> list_keys) : list_keys_(list_keys) {
  try {
    ClaimTable::read(this_thread(), [&](ReadClaims &reads) { reads.graphs.push_back(this); });
  } catch (const std::bad_alloc &) {
    ClaimTable::drop(this_thread().claimant, [&](ReadClaims &reads) {
      if (!reads.graphs.empty() && reads.graphs.back() == this)
        reads.graphs.pop_back();
    });
    throw;
  }
}

GraphClaim::~GraphClaim() {
  ClaimTable::drop(this_thread().claimant, [](ReadClaims &reads) { reads.graphs.pop_back(); });
}

ClaimKeys &GraphClaim::keys() {
  if (!is_listed_)
    list_keys_(keys_);
  is_listed_ = true;
  return keys_;
}

WriteClaim::WriteClaim(ClaimKeys keys, bool meets_every_graph)
    : keys_(std::move(keys)), meets_every_graph_(meets_every_graph),
      owner_(this_thread().claimant) {
  ClaimTable::get().begin(*this);
}

WriteClaim::~WriteClaim() {
  ClaimTable::get().end(*this);
}

ClaimsSetAside::ClaimsSetAside() {
  Thread &thread = this_thread();
  ClaimTable::drop(thread.claimant, [&](ReadClaims &reads) {
    std::swap(reads, reads_);
    reads.serves_a_graph = reads_.serves_a_graph || !thread.depth.load();
  });
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a quick call throws, and it has no callbacks
ClaimsSetAside::~ClaimsSetAside() {
  ClaimTable::read(this_thread(), [&](ReadClaims &reads) {
    reads_.ticket = reads.ticket;
    reads_.granted_keys = reads_.granted_graphs = 0;
    reads = std::move(reads_);
  });
}

void forget_other_writers() noexcept {
  ClaimTable &table = ClaimTable::get();
  table.writers.clear();
  ClaimTable::writer_count = 0;
  new (&table.changed) std::condition_variable; // the old one counts the parent's waiters
}

} // namespace atb
