# Tensors over memory that is not libtorch's, and the other way round. Each language wraps these.
header: functions/sharing.h

objects:
  Borrow:
    doc: keeps a tensor's data where it is, until it is released.

functions:
  - func: from_buffer(Bytes data, Loan owner, ScalarType dtype, int[] shape) -> Tensor
    doc: makes a CPU tensor over row-major data, with no copy. The owner is kept for as long as the tensor or a view of it.
    internal: true
  - func: borrow_data(Tensor self, ScalarType dtype) -> (int address, int count, Borrow borrow)
    doc: returns the place and the number of the elements of a contiguous CPU tensor.
    internal: true
  - func: to_dlpack(Tensor self) -> int
    doc: returns the address of a DLManagedTensor that shares a tensor's memory. Its consumer calls its deleter.
    internal: true
  - func: from_dlpack(int address) -> Tensor
    doc: makes a tensor over a DLManagedTensor, and takes over the call of its deleter unless this fails. That call may come on any thread.
    internal: true
