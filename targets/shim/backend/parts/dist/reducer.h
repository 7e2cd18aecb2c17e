// Averages gradients in buckets, starting on each while the backward pass computes the next. c10d's
// own Reducer has another constructor in nearly every release, and needs a whole ProcessGroup.
#pragma once

#include "buckets.h"

namespace atb::dist {

// It holds the parameters only during a pass, and its owner keeps threads apart.
class Reducer {
public:
  Reducer(ProcessGroup group, at::TensorList params, Limits limits, bool finds_unused);

  // After the first exchange, the buckets are laid out in the order in which its gradients came.
  void settle_layout(at::TensorList params);

  // A backward pass begins. Without `exchanges`, it only notes which parameters are used.
  void begin(std::vector<Tensor> params, bool exchanges);
  // The parameter has a gradient. It may get more, if checkpointed segments share it.
  void note_gradient(size_t index);
  // Sends what is left, and leaves the averages in the gradients. Returns a parameter that got no
  // gradient, if that was not allowed for.
  Optional<size_t> finish();
  void abandon();

private:
  struct Bucket {
    std::vector<size_t> members;
    Tensor flat;
    size_t missing;
    Work work;
  };

  struct Slot {
    size_t bucket = 0;
    Tensor view; // of the bucket
    bool is_packed = false, is_used = false;
  };

  void lay_out(at::TensorList params, const Layout &layout);
  void empty_buckets();
  void pack_the_rest();
  void pack(size_t index);
  void unpack(size_t index);
  Work start_counting_uses();

  ProcessGroup group_;
  std::vector<Tensor> params_;
  Limits limits_;
  bool finds_unused_;

  enum class Phase : uint8_t { Idle, Accumulating, Exchanging } phase_ = Phase::Idle;
  std::vector<Bucket> buckets_;
  std::vector<Slot> slots_;
  size_t started_ = 0; // buckets go in order, which is the same on every rank
  std::vector<size_t> arrivals_;
  bool is_settled_, has_packed_too_soon_ = false;
};

} // namespace atb::dist
