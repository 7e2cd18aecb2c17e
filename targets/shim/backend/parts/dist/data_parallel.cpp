// The functions of a DataParallel.
#include "../../functions/functions.h"
#include "replica.h"

namespace atb::dist {
namespace {

constexpr size_t kMegabyte = 1 << 20;

Limits choose_limits(Optional<double> cap) {
  if (!cap)
    return {kMegabyte, 25 * kMegabyte};
  if (!(*cap > 0 && *cap <= kMegabyte))
    fail(ATB_KIND_VALUE,
         c10::str("bucket_cap_mb must be above 0 and at most a terabyte, but is ", *cap));
  auto bytes = static_cast<size_t>(*cap * kMegabyte);
  return {ATB_LIBTORCH_AT_LEAST(2, 4) ? bytes : kMegabyte, bytes};
}

} // namespace

struct ReplicatedModule {
  nn::Module module;
  std::shared_ptr<Replica> replica;
};

DataParallel new_data_parallel(const ProcessGroup &group, const nn::Module &module,
                               Optional<double> bucket_cap_mb, bool broadcast_buffers,
                               bool find_unused_parameters) {
  ReplicaOptions options{choose_limits(bucket_cap_mb), broadcast_buffers, find_unused_parameters};
  return std::make_shared<ReplicatedModule>(
      ReplicatedModule{module, Replica::make(group, module, options)});
}

void data_parallel_backward(const DataParallel &self, const Tensor &loss, bool exchange) {
  if (!loss.requires_grad() || loss.numel() != 1)
    fail(ATB_KIND_VALUE, "the loss must be one number, computed while gradients were on");
  self->replica->step(exchange, [&] { runtime::backward(loss, {}, {}, false); });
}

void data_parallel_average_gradients(const DataParallel &self) {
  self->replica->step(true, [&] { self->replica->note_all_gradients(); });
}

} // namespace atb::dist
