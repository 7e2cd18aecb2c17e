# Process groups, on libtorch's c10d. Each collective has a form that waits, and a start_ form that
# returns a Work.
part: dist
namespace: dist
header: parts/dist/dist.h

enums:
  ReduceOp: [Sum, Average, Product, Min, Max, BitAnd, BitOr, BitXor]

functions:
  - func: is_backend_available(str backend) -> bool
    doc: tells whether this libtorch has gloo, or has nccl and a GPU to run it on.

objects:
  ProcessGroup:
    doc: is this process's membership of a job. Every rank must make the same collective calls, in the same order, on tensors of the same size.
    constructors:
      - func: init_process_group(str backend="gloo", str init_method="env://", int? rank=None, int? world_size=None, float timeout=300.0, str? network_interface=None, Device? device=None) -> ProcessGroup
        doc: joins the other ranks at env://, tcp://HOST:PORT or file://PATH. RANK and WORLD_SIZE supply what is not given. The timeout, in seconds, also bounds each later call.
        tags: [waits, fallible]
    methods:
      - func: rank(ProcessGroup self) -> int
        doc: returns this process's number, from 0.
        property: true
      - func: world_size(ProcessGroup self) -> int
        doc: returns the number of ranks.
        property: true
      - func: backend(ProcessGroup self) -> str
        doc: returns gloo or nccl.
        property: true
      - func: device(ProcessGroup self) -> Device
        doc: returns the device that this rank should compute on. For nccl, LOCAL_RANK chooses it.
        property: true
      - func: sample_indices(ProcessGroup self, int size, int epoch=0, bool shuffle=True, int seed=0, bool drop_last=False) -> Tensor
        doc: returns this rank's share of the rows of a data set, as Python's DistributedSampler does.
        tags: heavy
      - func: leave(ProcessGroup self) -> ()
        doc: closes this rank's connections, once the work that it has started is done.
        tags: waits
      - func: all_reduce(ProcessGroup self, Tensor tensor, ReduceOp op=Sum) -> ()
        doc: replaces a tensor, on every rank, with the combination of them all.
        tags: [waits, fallible]
      - func: start_all_reduce(ProcessGroup self, Tensor tensor, ReduceOp op=Sum) -> Work
        doc: begins all_reduce. Its Work gives the tensor.
        tags: [waits, fallible]
      - func: broadcast(ProcessGroup self, Tensor tensor, int src=0) -> ()
        doc: replaces a tensor, on every rank, with that of src.
        tags: [waits, fallible]
      - func: start_broadcast(ProcessGroup self, Tensor tensor, int src=0) -> Work
        doc: begins broadcast. Its Work gives the tensor.
        tags: [waits, fallible]
      - func: reduce(ProcessGroup self, Tensor tensor, int dst=0, ReduceOp op=Sum) -> ()
        doc: replaces the tensor of dst with the combination of them all.
        tags: [waits, fallible]
      - func: start_reduce(ProcessGroup self, Tensor tensor, int dst=0, ReduceOp op=Sum) -> Work
        doc: begins reduce. Its Work gives the tensor.
        tags: [waits, fallible]
      - func: all_gather(ProcessGroup self, Tensor tensor) -> Tensor[]
        doc: returns every rank's tensor.
        tags: [waits, fallible]
      - func: start_all_gather(ProcessGroup self, Tensor tensor) -> Work
        doc: begins all_gather. Its Work gives every rank's tensor.
        tags: [waits, fallible]
      - func: gather(ProcessGroup self, Tensor tensor, int dst=0) -> Tensor[]
        doc: returns every rank's tensor on dst, and none elsewhere.
        tags: [waits, fallible]
      - func: start_gather(ProcessGroup self, Tensor tensor, int dst=0) -> Work
        doc: begins gather. Its Work gives every rank's tensor on dst.
        tags: [waits, fallible]
      - func: scatter(ProcessGroup self, Tensor tensor, Tensor[] pieces, int src=0) -> ()
        doc: replaces each rank's tensor with its own of the pieces, which only src gives.
        tags: [waits, fallible]
      - func: start_scatter(ProcessGroup self, Tensor tensor, Tensor[] pieces, int src=0) -> Work
        doc: begins scatter. Its Work gives the tensor.
        tags: [waits, fallible]
      - func: reduce_scatter(ProcessGroup self, Tensor[] pieces, ReduceOp op=Sum) -> Tensor
        doc: takes a piece for each rank, and returns the combination of all the pieces for this one.
        tags: [waits, fallible]
      - func: start_reduce_scatter(ProcessGroup self, Tensor[] pieces, ReduceOp op=Sum) -> Work
        doc: begins reduce_scatter. Its Work gives the combination.
        tags: [waits, fallible]
      - func: all_to_all(ProcessGroup self, Tensor tensor, int[]? output_split_sizes=None, int[]? input_split_sizes=None) -> Tensor
        doc: sends each rank some of a tensor's rows, equally many unless the sizes say otherwise, and returns the rows that came.
        tags: [waits, fallible]
      - func: start_all_to_all(ProcessGroup self, Tensor tensor, int[]? output_split_sizes=None, int[]? input_split_sizes=None) -> Work
        doc: begins all_to_all. Its Work gives the rows that came.
        tags: [waits, fallible]
      - func: barrier(ProcessGroup self) -> ()
        doc: returns once every rank has called it.
        tags: [waits, fallible]
      - func: start_barrier(ProcessGroup self) -> Work
        doc: begins barrier.
        tags: [waits, fallible]
      - func: send(ProcessGroup self, Tensor tensor, int dst, int tag=0) -> ()
        doc: sends a tensor to one rank, which must receive it with the same tag.
        tags: [waits, fallible]
      - func: start_send(ProcessGroup self, Tensor tensor, int dst, int tag=0) -> Work
        doc: begins send.
        tags: [waits, fallible]
      - func: recv(ProcessGroup self, Tensor tensor, int? src=None, int tag=0) -> int
        doc: fills a tensor with what src sends, or else any rank, and returns the sender's rank.
        tags: [waits, fallible]
      - func: start_recv(ProcessGroup self, Tensor tensor, int? src=None, int tag=0) -> Work
        doc: begins recv. Its Work gives the tensor.
        tags: [waits, fallible]
  Work:
    doc: is a collective that has been started. Leave its tensors alone until wait has returned, or is_completed has been true.
    methods:
      - func: wait(Work self) -> Tensor[]
        doc: finishes the collective, and returns the tensors that it filled.
        tags: [waits, fallible]
      - func: is_completed(Work self) -> bool
        doc: tells whether the collective has ended, with its results in place. If it has failed, so does this.
  DataParallel:
    doc: keeps the ranks' copies of a module equal, by averaging their gradients.
    constructors:
      - func: new_data_parallel(ProcessGroup group, Module module, float? bucket_cap_mb=None, bool broadcast_buffers=True, bool find_unused_parameters=False) -> DataParallel
        doc: gives every rank the parameters and buffers of rank 0. From then on, any backward that reaches the module averages its gradients, until the group is left.
        tags: [waits, fallible]
    methods:
      - func: backward(DataParallel self, Tensor loss, bool exchange=True) -> ()
        doc: is the loss's own backward. Without exchange, the gradients only accumulate on this rank.
        tags: [waits, fallible]
      - func: average_gradients(DataParallel self) -> ()
        doc: averages the gradients that the parameters have now, however they were computed.
        tags: [waits, fallible]
