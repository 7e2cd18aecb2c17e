// Keeps a call that changes a model apart from the calls that use it.
//
// A call claims each shared tensor and each layer as it reaches it, and holds those read claims
// until it ends. A load, a move or a step claims all that it will write at once. So every call sees
// a model wholly before such a change or wholly after it, and calls on other models never wait.
//
// Conflicting claims are granted in the order in which their calls began. A call therefore waits
// only for an older call, or for a writer that is running, and no cycle of waits can form. For that
// to hold, a running writer must claim nothing new, and no lock may be held while claiming.
#pragma once

#include "../locks.h"

#include <c10/util/ArrayRef.h>
#include <c10/util/FunctionRef.h>

#include <cstdint>
#include <vector>

namespace at {
class Tensor;
}
namespace c10 {
struct TensorImpl;
}

namespace atb {

// The address of what is claimed. It is only compared, so the object may be gone.
using ClaimKey = const void *;

class ClaimKeys {
public:
  ClaimKeys &add(ClaimKey key);
  // Its shape, its dtype and its elements, which its views share. The caller must have a claim.
  ClaimKeys &add_values(const c10::TensorImpl &tensor);
  // Its gradient, and its hooks.
  ClaimKeys &add_gradient(const at::Tensor &tensor);

  // This sorts both, which a call that meets no other never needs.
  bool meets(ClaimKeys &other);
  bool has_any_of(c10::ArrayRef<ClaimKey> keys);

private:
  void sort();

  std::vector<ClaimKey> keys_;
  bool is_sorted_ = false;
};

// Claims these until the call ends.
void claim_reads(c10::ArrayRef<ClaimKey> keys);
void claim_reads_of(c10::ArrayRef<at::Tensor> tensors);

// A read claim on the graph of a backward pass. Its keys are listed only if a writer comes.
class GraphClaim {
public:
  explicit GraphClaim(c10::function_ref<void(ClaimKeys &)> list_keys);
  ~GraphClaim();
  GraphClaim(const GraphClaim &) = delete;
  GraphClaim &operator=(const GraphClaim &) = delete;

  ClaimKeys &keys();

private:
  c10::function_ref<void(ClaimKeys &)> list_keys_;
  ClaimKeys keys_;
  bool is_listed_ = false;
};

// While this waits, the call's read claims lapse. So what it read before may have changed.
class WriteClaim {
public:
  // A graph does not tell which tensors it has saved, unless they require a gradient. To write any
  // other, set `meets_every_graph`.
  explicit WriteClaim(ClaimKeys keys, bool meets_every_graph = false);
  ~WriteClaim();
  WriteClaim(const WriteClaim &) = delete;
  WriteClaim &operator=(const WriteClaim &) = delete;

private:
  friend struct ClaimTable;

  ClaimKeys keys_;
  bool meets_every_graph_, is_running_ = false;
  bool serves_a_graph_ = false; // as in its owner's ReadClaims, which other threads must not read
  struct Claimant &owner_;
  uint64_t ticket_ = 0;
};

// One call's read claims. In each list, those that it is waiting for follow those that it has.
struct ReadClaims {
  std::vector<ClaimKey> keys;
  std::vector<GraphClaim *> graphs;
  size_t granted_keys = 0, granted_graphs = 0;
  uint64_t ticket = 0; // of the newest writer that began before the call
  // The call is a callback's, on a thread of libtorch's. The backward pass that waits for it is
  // another thread's, so this call must not wait for that pass, nor for a writer that does.
  bool serves_a_graph = false;

  bool empty() const { return keys.empty() && graphs.empty(); }
};

// A thread's part in all this.
struct Claimant {
  SpinLock lock; // its thread holds this to change `reads`, and any other to look at them
  ReadClaims reads;
};

void drop_read_claims(Claimant &claimant) noexcept;
// For a thread that is ending.
void forget_claims(Claimant &claimant) noexcept;

// A callback may wait for any task of the host's, so its call has no claims while it runs.
class ClaimsSetAside {
public:
  ClaimsSetAside();
  ~ClaimsSetAside(); // NOLINT(bugprone-exception-escape)
  ClaimsSetAside(const ClaimsSetAside &) = delete;
  ClaimsSetAside &operator=(const ClaimsSetAside &) = delete;

private:
  ReadClaims reads_;
};

// Thrown in place of waiting, in a call that has ATB_ONLY_QUICK.
struct WouldWait {};

// For a child of fork().
void forget_other_writers() noexcept;

} // namespace atb
