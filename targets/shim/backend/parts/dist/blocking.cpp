// The collectives that wait: each starts its operation, and finishes it.
#include "group.h"

namespace atb::dist {

void process_group_all_reduce(const ProcessGroup &self, const Tensor &tensor, ReduceOp op) {
  process_group_start_all_reduce(self, tensor, op)->wait();
}

void process_group_broadcast(const ProcessGroup &self, const Tensor &tensor, int64_t src) {
  process_group_start_broadcast(self, tensor, src)->wait();
}

void process_group_reduce(const ProcessGroup &self, const Tensor &tensor, int64_t dst,
                          ReduceOp op) {
  process_group_start_reduce(self, tensor, dst, op)->wait();
}

std::vector<Tensor> process_group_all_gather(const ProcessGroup &self, const Tensor &tensor) {
  return process_group_start_all_gather(self, tensor)->wait();
}

std::vector<Tensor> process_group_gather(const ProcessGroup &self, const Tensor &tensor,
                                         int64_t dst) {
  return process_group_start_gather(self, tensor, dst)->wait();
}

void process_group_scatter(const ProcessGroup &self, const Tensor &tensor, at::TensorList pieces,
                           int64_t src) {
  process_group_start_scatter(self, tensor, pieces, src)->wait();
}

Tensor process_group_reduce_scatter(const ProcessGroup &self, at::TensorList pieces, ReduceOp op) {
  return process_group_start_reduce_scatter(self, pieces, op)->wait()[0];
}

Tensor process_group_all_to_all(const ProcessGroup &self, const Tensor &tensor,
                                const SplitSizes &output_split_sizes,
                                const SplitSizes &input_split_sizes) {
  return process_group_start_all_to_all(self, tensor, output_split_sizes, input_split_sizes)
      ->wait()[0];
}

void process_group_barrier(const ProcessGroup &self) {
  process_group_start_barrier(self)->wait();
}

void process_group_send(const ProcessGroup &self, const Tensor &tensor, int64_t dst, int64_t tag) {
  process_group_start_send(self, tensor, dst, tag)->wait();
}

int64_t process_group_recv(const ProcessGroup &self, const Tensor &tensor, Optional<int64_t> src,
                           int64_t tag) {
  Work work = process_group_start_recv(self, tensor, src, tag);
  work->wait();
  return src ? *src : work->source();
}

} // namespace atb::dist
