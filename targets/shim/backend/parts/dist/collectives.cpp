// Checks each collective's arguments, and puts its tensors in the form that a backend needs. Gloo
// takes a tensor's memory as it lies, and would abort or give wrong sums on anything else.
#include "../../core/copying.h"
#include "group.h"

#include <ATen/MemoryOverlap.h>
#include <ATen/ops/view_as_real.h>

#include <numeric>

namespace atb::dist {
namespace {

// A tensor that shares the data, which autograd does not follow. It is ours to write to in any
// mode.
Tensor usable(const ProcessGroup &group, const Tensor &tensor) {
  const Settings &settings = group->settings();
  if (tensor.layout() != at::kStrided || tensor.is_nested() || tensor.is_quantized())
    fail(ATB_KIND_VALUE, "a collective needs an ordinary dense tensor");
  if (settings.backend == "nccl" ? tensor.device() != settings.device : tensor.is_meta())
    fail(ATB_KIND_VALUE,
         c10::str("a tensor is on ", tensor.device(), ", and this group is on ", settings.device));
  return tensor.detach();
}

Tensor on_wire(const Tensor &tensor) {
  Tensor plain = tensor.resolve_conj().resolve_neg().contiguous();
  return plain.is_complex() ? at::view_as_real(plain) : plain;
}

// The backend's threads write to it, and they are not in inference mode.
Tensor new_like(const Tensor &tensor, at::IntArrayRef shape) {
  c10::InferenceMode not_inference(false);
  return tensor.new_empty(shape);
}

int checked_rank(const ProcessGroup &group, int64_t rank, const char *what) {
  int ranks = group->settings().world_size;
  if (rank < 0 || rank >= ranks)
    fail(ATB_KIND_VALUE, c10::str(what, " is ", rank, ", but the ranks are 0 to ", ranks - 1));
  return static_cast<int>(rank);
}

void check_op(const Tensor &tensor, ReduceOp op) {
  bool is_integral = at::isIntegralType(tensor.scalar_type(), true);
  const char *problem = nullptr;
  if (op >= ReduceOp::BitAnd && !is_integral)
    problem = "a bitwise operation needs integers";
  else if (op == ReduceOp::Average && is_integral)
    problem = "an average needs floating-point numbers";
  else if (op > ReduceOp::Average && tensor.is_complex())
    problem = "complex numbers can only be summed or averaged";
  if (problem)
    fail(ATB_KIND_TYPE, c10::str(problem, ", and the tensor's dtype is ", tensor.scalar_type()));
}

Request reduction(Kind kind, const Tensor &tensor, ReduceOp op) {
  check_op(tensor, op);
  Request request(kind);
  request.op = op == ReduceOp::Average ? ReduceOp::Sum : op;
  return request;
}

// Of accelerators' memory, Gloo reaches only CUDA's, and that only in some collectives.
c10::Device reachable_device(const ProcessGroup &group, const Request &request,
                             const Tensor &tensor) {
  bool is_reached = tensor.is_cuda() && request.kind != Kind::Send &&
                    request.kind != Kind::Receive && request.kind != Kind::AllToAll;
  return is_reached || group->settings().backend != "gloo" ? tensor.device()
                                                           : c10::Device(c10::kCPU);
}

// Starts a request that fills `target`, through a copy if the backend cannot write there.
Work start_filling(const ProcessGroup &group, Request request, const Tensor &target,
                   bool is_averaged = false) {
  Tensor data = usable(group, target);
  at::assert_no_internal_overlap(data);
  if (data.is_inference() && !c10::InferenceMode::is_enabled())
    fail(ATB_KIND_RUNTIME, "a tensor that was made in inference mode can only be changed in it");
  Tensor staged = data;
  c10::Device device = reachable_device(group, request, data);
  if (!data.is_contiguous() || data.is_conj() || data.is_neg() || data.is_inference() ||
      data.device() != device) {
    c10::InferenceMode not_inference(false);
    staged = copy_values(data.new_empty(data.sizes(), at::device(device)), data);
  }
  request.tensor = on_wire(staged);
  for (Tensor &piece : request.others)
    piece = piece.to(device);
  int divisor = is_averaged ? group->settings().world_size : 1;
  auto finish = [data, staged, divisor] {
    c10::InferenceMode as_made(data.is_inference());
    if (divisor != 1)
      staged.div_(divisor);
    if (!staged.is_same(data))
      copy_values(data, staged);
    else // a graph that saved the tensor must notice that it has changed
      data.unsafeGetTensorImpl()->bump_version();
  };
  return std::make_shared<Operation>(group, std::move(request), std::vector{target}, finish);
}

// Starts a request that only reads `source`.
Work start_reading(const ProcessGroup &group, Request request, const Tensor &source,
                   std::vector<Tensor> results) {
  Tensor data = usable(group, source);
  c10::InferenceMode not_inference(false);
  c10::Device device = reachable_device(group, request, data);
  request.tensor = on_wire(data.to(device));
  std::vector<std::pair<Tensor, Tensor>> staged; // each of `others`, and what takes its place
  for (Tensor &output : request.others)
    if (output.device() != device) {
      staged.emplace_back(output, output.new_empty(output.sizes(), at::device(device)));
      output = staged.back().second;
    }
  auto finish = [staged] {
    for (const auto &[output, received] : staged)
      output.copy_(received);
  };
  return std::make_shared<Operation>(group, std::move(request), std::move(results), finish);
}

Work start_collecting(const ProcessGroup &group, Request request, const Tensor &tensor,
                      bool is_receiver) {
  Tensor data = usable(group, tensor);
  std::vector<Tensor> results;
  for (int i = 0; is_receiver && i < group->settings().world_size; i++) {
    results.push_back(new_like(data, data.sizes()));
    request.others.push_back(on_wire(results.back()));
  }
  return start_reading(group, std::move(request), data, std::move(results));
}

void check_piece_count(const ProcessGroup &group, at::TensorList pieces) {
  int ranks = group->settings().world_size;
  if (pieces.size() != static_cast<size_t>(ranks))
    fail(ATB_KIND_VALUE, c10::str("there are ", pieces.size(), " pieces for ", ranks, " ranks"));
}

void add_pieces(const ProcessGroup &group, Request &request, at::TensorList pieces,
                const Tensor &like) {
  for (const Tensor &piece : pieces) {
    request.others.push_back(on_wire(usable(group, piece)));
    if (piece.sizes() != like.sizes() || piece.dtype() != like.dtype() ||
        piece.device() != like.device())
      fail(ATB_KIND_VALUE,
           c10::str("pieces[", request.others.size() - 1, "] must have the shape ", like.sizes(),
                    ", the dtype ", like.scalar_type(), " and the device ", like.device()));
  }
}

// Returns the sum of the sizes.
int64_t check_splits(const ProcessGroup &group, const std::vector<int64_t> &sizes,
                     const char *what) {
  constexpr int64_t kMostRows = int64_t{1} << 40;
  int ranks = group->settings().world_size;
  if (sizes.size() != static_cast<size_t>(ranks))
    fail(ATB_KIND_VALUE, c10::str(what, " has ", sizes.size(), " sizes for ", ranks, " ranks"));
  for (int64_t size : sizes)
    if (size < 0 || size > kMostRows)
      fail(ATB_KIND_VALUE, c10::str(what, " holds ", size, ", which is no number of rows"));
  return std::accumulate(sizes.begin(), sizes.end(), int64_t{0});
}

Request direct(const ProcessGroup &group, Kind kind, Optional<int64_t> peer, int64_t tag) {
  const Settings &settings = group->settings();
  const char *what = kind == Kind::Send ? "dst" : "src";
  Request request(kind);
  request.peer = peer ? checked_rank(group, *peer, what) : -1;
  if (request.peer == settings.rank || settings.world_size == 1)
    fail(ATB_KIND_VALUE, c10::str(what, " must be another rank than this one"));
  if (tag < 0 || tag > INT32_MAX)
    fail(ATB_KIND_VALUE, c10::str("tag must be from 0 to ", INT32_MAX, ", but is ", tag));
  request.tag = static_cast<int>(tag);
  return request;
}

} // namespace

Work announce(const ProcessGroup &group, int form) {
  Request request(Kind::Announcement);
  request.tag = form;
  return std::make_shared<Operation>(group, std::move(request), std::vector<Tensor>());
}

Work start_announced_sum(const ProcessGroup &group, const Tensor &tensor) {
  Request request(Kind::AllReduce);
  request.is_announced = true;
  return start_filling(group, std::move(request), tensor);
}

Work start_announced_broadcast(const ProcessGroup &group, const Tensor &tensor) {
  Request request(Kind::Broadcast);
  request.peer = 0;
  request.is_announced = true;
  return start_filling(group, std::move(request), tensor);
}

Work process_group_start_all_reduce(const ProcessGroup &self, const Tensor &tensor, ReduceOp op) {
  return start_filling(self, reduction(Kind::AllReduce, tensor, op), tensor,
                       op == ReduceOp::Average);
}

Work process_group_start_broadcast(const ProcessGroup &self, const Tensor &tensor, int64_t src) {
  Request request(Kind::Broadcast);
  request.peer = checked_rank(self, src, "src");
  return start_filling(self, std::move(request), tensor);
}

// Gloo leaves partial sums on the other ranks, so they give it a copy.
Work process_group_start_reduce(const ProcessGroup &self, const Tensor &tensor, int64_t dst,
                                ReduceOp op) {
  Request request = reduction(Kind::Reduce, tensor, op);
  request.peer = checked_rank(self, dst, "dst");
  if (dst == self->settings().rank)
    return start_filling(self, std::move(request), tensor, op == ReduceOp::Average);
  Tensor data = usable(self, tensor);
  return start_reading(self, std::move(request), new_like(data, data.sizes()).copy_(data),
                       {tensor});
}

Work process_group_start_all_gather(const ProcessGroup &self, const Tensor &tensor) {
  return start_collecting(self, Request(Kind::AllGather), tensor, true);
}

Work process_group_start_gather(const ProcessGroup &self, const Tensor &tensor, int64_t dst) {
  Request request(Kind::Gather);
  request.peer = checked_rank(self, dst, "dst");
  return start_collecting(self, std::move(request), tensor, dst == self->settings().rank);
}

Work process_group_start_scatter(const ProcessGroup &self, const Tensor &tensor,
                                 at::TensorList pieces, int64_t src) {
  Request request(Kind::Scatter);
  request.peer = checked_rank(self, src, "src");
  if (src == self->settings().rank) {
    check_piece_count(self, pieces);
    add_pieces(self, request, pieces, usable(self, tensor));
  }
  return start_filling(self, std::move(request), tensor);
}

Work process_group_start_reduce_scatter(const ProcessGroup &self, at::TensorList pieces,
                                        ReduceOp op) {
  check_piece_count(self, pieces);
  Tensor like = usable(self, pieces[0]);
  Request request = reduction(Kind::ReduceScatter, like, op);
  add_pieces(self, request, pieces, like);
  return start_filling(self, std::move(request), new_like(like, like.sizes()),
                       op == ReduceOp::Average);
}

Work process_group_start_all_to_all(const ProcessGroup &self, const Tensor &tensor,
                                    const SplitSizes &output_split_sizes,
                                    const SplitSizes &input_split_sizes) {
  Tensor data = usable(self, tensor);
  if (data.dim() == 0)
    fail(ATB_KIND_VALUE, "the tensor has no rows to send: it has no dimensions");
  int ranks = self->settings().world_size;
  std::vector<int64_t> shape = data.sizes().vec(), equal(ranks, shape[0] / ranks);
  Request request(Kind::AllToAll);
  request.input_splits = input_split_sizes.value_or(equal);
  request.output_splits = output_split_sizes.value_or(equal);
  if (check_splits(self, request.input_splits, "input_split_sizes") != shape[0])
    fail(ATB_KIND_VALUE, c10::str("the tensor's ", shape[0], " rows cannot be split as ",
                                  at::IntArrayRef(request.input_splits)));
  shape[0] = check_splits(self, request.output_splits, "output_split_sizes");
  int rank = self->settings().rank;
  if (request.input_splits[rank] != request.output_splits[rank])
    fail(ATB_KIND_VALUE, c10::str("this rank sends itself ", request.input_splits[rank],
                                  " rows, but expects ", request.output_splits[rank]));
  Tensor output = new_like(data, shape);
  request.others = {on_wire(output)};
  return start_reading(self, std::move(request), data, {output});
}

Work process_group_start_barrier(const ProcessGroup &self) {
  return std::make_shared<Operation>(self, Request(Kind::Barrier), std::vector<Tensor>());
}

Work process_group_start_send(const ProcessGroup &self, const Tensor &tensor, int64_t dst,
                              int64_t tag) {
  return start_reading(self, direct(self, Kind::Send, dst, tag), tensor, {});
}

Work process_group_start_recv(const ProcessGroup &self, const Tensor &tensor, Optional<int64_t> src,
                              int64_t tag) {
  return start_filling(self, direct(self, Kind::Receive, src, tag), tensor);
}

} // namespace atb::dist
