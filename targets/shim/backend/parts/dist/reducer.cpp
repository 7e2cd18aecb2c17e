#include "reducer.h"

#include <ATen/ScalarOps.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/mul.h>
#include <ATen/ops/tensor.h>
#include <c10/util/ScopeExit.h>

#include <algorithm>

namespace atb::dist {

// Until the order is known, one bucket holds everything. Where parameters may go unused it never is
// known, and gradients are taken to come in the reverse of the parameters' order.
Reducer::Reducer(ProcessGroup group, at::TensorList params, Limits limits, bool finds_unused)
    : group_(std::move(group)), limits_(limits), finds_unused_(finds_unused), slots_(params.size()),
      is_settled_(finds_unused) {
  Layout layout = plan_buckets(params, in_order(params.size()),
                               finds_unused ? limits : Limits{SIZE_MAX, SIZE_MAX});
  std::reverse(layout.begin(), layout.end());
  lay_out(params, layout);
}

void Reducer::lay_out(at::TensorList params, const Layout &layout) {
  buckets_.clear();
  for (Slot &slot : slots_)
    slot.view.reset();
  for (const std::vector<size_t> &members : layout) {
    int64_t length = 0;
    for (size_t index : members)
      length += params[index].numel();
    Tensor flat = params[members[0]].detach().new_empty({length});
    int64_t offset = 0;
    for (size_t index : members) {
      const Tensor &param = params[index];
      slots_[index].bucket = buckets_.size();
      slots_[index].view = param.is_non_overlapping_and_dense()
                               ? flat.as_strided(param.sizes(), param.strides(), offset)
                               : flat.narrow(0, offset, param.numel()).view(param.sizes());
      offset += param.numel();
    }
    buckets_.push_back({members, flat, 0, nullptr});
  }
}

void Reducer::settle_layout(at::TensorList params) {
  if (is_settled_ || arrivals_.empty())
    return;
  lay_out(params, share_layout(group_, params, plan_buckets(params, arrivals_, limits_)));
  is_settled_ = true;
}

void Reducer::begin(std::vector<Tensor> params, bool exchanges) {
  params_ = std::move(params);
  phase_ = exchanges ? Phase::Exchanging : Phase::Accumulating;
  empty_buckets();
}

void Reducer::empty_buckets() {
  has_packed_too_soon_ = false;
  arrivals_.clear();
  started_ = 0;
  for (Bucket &bucket : buckets_)
    bucket.missing = bucket.members.size();
  for (Slot &slot : slots_)
    slot.is_packed = false;
}

void Reducer::note_gradient(size_t index) {
  if (phase_ == Phase::Idle || !params_[index].grad().defined())
    return;
  slots_[index].is_used = true;
  if (phase_ == Phase::Accumulating)
    return;
  if (slots_[index].is_packed)
    has_packed_too_soon_ = true;
  else
    pack(index);
}

void Reducer::pack_the_rest() {
  for (size_t index = slots_.size(); index-- > 0;)
    if (!slots_[index].is_packed)
      pack(index);
}

// Dividing before the sum keeps half-precision gradients from overflowing.
void Reducer::pack(size_t index) {
  Slot &slot = slots_[index];
  const Tensor &grad = params_[index].grad();
  if (!grad.defined()) {
    slot.view.zero_();
  } else if (grad.layout() != at::kStrided) {
    fail(ATB_KIND_NOT_IMPLEMENTED, "a gradient is sparse, and only dense ones can be averaged");
  } else if (grad.sizes() != slot.view.sizes() || grad.dtype() != slot.view.dtype() ||
             grad.device() != slot.view.device()) {
    fail(ATB_KIND_RUNTIME, "the module was moved between its forward and its backward pass");
  } else {
    at::mul_out(slot.view, grad.detach(),
                at::native::wrapped_scalar_tensor(1.0 / group_->settings().world_size));
  }
  slot.is_packed = true;
  if (!is_settled_)
    arrivals_.push_back(index);
  buckets_[slot.bucket].missing--;
  for (; started_ < buckets_.size() && buckets_[started_].missing == 0; started_++)
    buckets_[started_].work = start_announced_sum(group_, buckets_[started_].flat);
}

void Reducer::unpack(size_t index) {
  const Tensor &param = params_[index];
  if (!param.grad().defined())
    param.mutable_grad() = at::empty_like(param);
  param.grad().copy_(slots_[index].view);
}

Work Reducer::start_counting_uses() {
  std::vector<int32_t> uses;
  uses.reserve(slots_.size());
  for (const Slot &slot : slots_)
    uses.push_back(slot.is_used);
  return process_group_start_all_reduce(group_, at::tensor(uses, at::kInt).to(params_[0].device()),
                                        ReduceOp::Sum);
}

Optional<size_t> Reducer::finish() {
  auto let_go = c10::make_scope_exit([&] { params_.clear(); });
  if (std::exchange(phase_, Phase::Idle) != Phase::Exchanging)
    return {};
  pack_the_rest();
  if (has_packed_too_soon_) { // the gradients are still this rank's own, so it all starts again
    for (Bucket &bucket : buckets_)
      bucket.work->wait();
    announce(group_, -1)->wait();
    empty_buckets();
    pack_the_rest();
  }
  Optional<size_t> unused;
  for (size_t index = slots_.size(); index-- > 0;)
    if (!slots_[index].is_used)
      unused = index;
  Work counting = finds_unused_ ? start_counting_uses() : nullptr;
  Tensor uses; // read only if it must be, since that waits for the device
  for (Bucket &bucket : buckets_) {
    std::exchange(bucket.work, nullptr)->wait();
    for (size_t index : bucket.members) {
      bool is_used = std::exchange(slots_[index].is_used, false) || !counting;
      if (!is_used && !uses.defined())
        uses = counting->wait()[0].cpu();
      if (is_used || uses.data_ptr<int32_t>()[index] != 0)
        unpack(index);
    }
  }
  if (!counting)
    return unused;
  counting->wait();
  return {};
}

void Reducer::abandon() {
  phase_ = Phase::Idle;
  params_.clear();
  for (Bucket &bucket : buckets_)
    bucket.work.reset();
}

} // namespace atb::dist
