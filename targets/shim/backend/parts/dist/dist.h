// The functions of the namespace dist.
#pragma once

#include "../nn/nn.h"

namespace atb::dist {

using at::Tensor;

enum class ReduceOp : uint8_t { Sum, Average, Product, Min, Max, BitAnd, BitOr, BitXor };
constexpr int64_t count_of(As<ReduceOp>) {
  return static_cast<int64_t>(ReduceOp::BitXor) + 1;
}

class Membership;
class Operation;
struct ReplicatedModule;
using ProcessGroup = std::shared_ptr<Membership>;
using Work = std::shared_ptr<Operation>;
using DataParallel = std::shared_ptr<ReplicatedModule>;
using SplitSizes = Optional<std::vector<int64_t>>;

// join.cpp
bool is_backend_available(const std::string &backend);
ProcessGroup init_process_group(const std::string &backend, const std::string &init_method,
                                Optional<int64_t> rank, Optional<int64_t> world_size,
                                double timeout, const Optional<std::string> &network_interface,
                                Optional<c10::Device> device);

// group.cpp
int64_t process_group_rank(const ProcessGroup &self);
int64_t process_group_world_size(const ProcessGroup &self);
std::string process_group_backend(const ProcessGroup &self);
c10::Device process_group_device(const ProcessGroup &self);
Tensor process_group_sample_indices(const ProcessGroup &self, int64_t size, int64_t epoch,
                                    bool shuffle, int64_t seed, bool drop_last);
void process_group_leave(const ProcessGroup &self);
std::vector<Tensor> work_wait(const Work &self);
bool work_is_completed(const Work &self);

// collectives.cpp
void process_group_all_reduce(const ProcessGroup &self, const Tensor &tensor, ReduceOp op);
Work process_group_start_all_reduce(const ProcessGroup &self, const Tensor &tensor, ReduceOp op);
void process_group_broadcast(const ProcessGroup &self, const Tensor &tensor, int64_t src);
Work process_group_start_broadcast(const ProcessGroup &self, const Tensor &tensor, int64_t src);
void process_group_reduce(const ProcessGroup &self, const Tensor &tensor, int64_t dst, ReduceOp op);
Work process_group_start_reduce(const ProcessGroup &self, const Tensor &tensor, int64_t dst,
                                ReduceOp op);
std::vector<Tensor> process_group_all_gather(const ProcessGroup &self, const Tensor &tensor);
Work process_group_start_all_gather(const ProcessGroup &self, const Tensor &tensor);
std::vector<Tensor> process_group_gather(const ProcessGroup &self, const Tensor &tensor,
                                         int64_t dst);
Work process_group_start_gather(const ProcessGroup &self, const Tensor &tensor, int64_t dst);
void process_group_scatter(const ProcessGroup &self, const Tensor &tensor, at::TensorList pieces,
                           int64_t src);
Work process_group_start_scatter(const ProcessGroup &self, const Tensor &tensor,
                                 at::TensorList pieces, int64_t src);
Tensor process_group_reduce_scatter(const ProcessGroup &self, at::TensorList pieces, ReduceOp op);
Work process_group_start_reduce_scatter(const ProcessGroup &self, at::TensorList pieces,
                                        ReduceOp op);
Tensor process_group_all_to_all(const ProcessGroup &self, const Tensor &tensor,
                                const SplitSizes &output_split_sizes,
                                const SplitSizes &input_split_sizes);
Work process_group_start_all_to_all(const ProcessGroup &self, const Tensor &tensor,
                                    const SplitSizes &output_split_sizes,
                                    const SplitSizes &input_split_sizes);
void process_group_barrier(const ProcessGroup &self);
Work process_group_start_barrier(const ProcessGroup &self);
void process_group_send(const ProcessGroup &self, const Tensor &tensor, int64_t dst, int64_t tag);
Work process_group_start_send(const ProcessGroup &self, const Tensor &tensor, int64_t dst,
                              int64_t tag);
int64_t process_group_recv(const ProcessGroup &self, const Tensor &tensor, Optional<int64_t> src,
                           int64_t tag);
Work process_group_start_recv(const ProcessGroup &self, const Tensor &tensor, Optional<int64_t> src,
                              int64_t tag);

// data_parallel.cpp
DataParallel new_data_parallel(const ProcessGroup &group, const nn::Module &module,
                               Optional<double> bucket_cap_mb, bool broadcast_buffers,
                               bool find_unused_parameters);
void data_parallel_backward(const DataParallel &self, const Tensor &loss, bool exchange);
void data_parallel_average_gradients(const DataParallel &self);

} // namespace atb::dist

namespace atb {

template <> inline constexpr const char *kObjectName<dist::ProcessGroup> = "a process group";
template <> inline constexpr const char *kObjectName<dist::Work> = "a started collective";
template <> inline constexpr const char *kObjectName<dist::DataParallel> = "a data-parallel module";

} // namespace atb
