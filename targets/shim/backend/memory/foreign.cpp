#include "foreign.h"

#include "../locks.h"
#include "pressure.h"

#include <unordered_map>

namespace atb {
namespace {

using Owner = c10::intrusive_ptr_target;

struct ForeignOwners {
  struct Counted {
    c10::weak_intrusive_ptr<Owner> owner; // which also keeps its address from being used again
    int64_t bytes;
  };

  std::mutex &mutex = new_process_mutex();
  std::unordered_map<const Owner *, Counted> owners;
  size_t next_sweep = 0;

  static ForeignOwners &get() {
    static ForeignOwners &all = *new ForeignOwners;
    return all;
  }

  // Most owners go with a handle. This finds those that a graph or a model outlived it in.
  int64_t sweep() {
    int64_t alive = 0, freed = 0;
    for (auto entry = owners.begin(); entry != owners.end();) {
      bool is_freed = entry->second.owner.expired();
      (is_freed ? freed : alive) += entry->second.bytes;
      entry = is_freed ? owners.erase(entry) : std::next(entry);
    }
    next_sweep = 2 * owners.size() + 64;
    add_pressure(-freed);
    return alive;
  }
};

} // namespace

void count_foreign_bytes(Owner *owner, int64_t bytes) noexcept try {
  ForeignOwners &all = ForeignOwners::get();
  std::lock_guard<std::mutex> guard(all.mutex);
  if (all.owners.size() >= all.next_sweep)
    all.sweep();
  c10::weak_intrusive_ptr<Owner> weak(c10::intrusive_ptr<Owner>::reclaim_copy(owner));
  auto &counted = all.owners.try_emplace(owner, ForeignOwners::Counted{weak, 0}).first->second;
  add_pressure(bytes - std::exchange(counted.bytes, bytes));
} catch (const std::bad_alloc &) { // NOLINT(bugprone-empty-catch): it goes uncounted, then
}

void recount_foreign_bytes(const Owner *owner) noexcept {
  ForeignOwners &all = ForeignOwners::get();
  std::lock_guard<std::mutex> guard(all.mutex);
  auto found = all.owners.find(owner);
  if (found == all.owners.end() || !found->second.owner.expired())
    return;
  add_pressure(-found->second.bytes);
  all.owners.erase(found);
}

int64_t measure_foreign_bytes() noexcept {
  std::lock_guard<std::mutex> guard(ForeignOwners::get().mutex);
  return ForeignOwners::get().sweep();
}

} // namespace atb
