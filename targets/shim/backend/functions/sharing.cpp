// Memory that a tensor shares with the host, or with another library.
//
// libtorch gives a tensor its new shape before it finds that the storage cannot grow, so a failed
// resize_ would leave a tensor that reads past its memory. Shared storages can therefore grow: they
// move to memory of libtorch's, while the old memory stays valid for whoever else has it.
#include "sharing.h"

#include "../core/casts.h"
#include "../memory/shared_storage.h"
#include "helpers.h"
#include "streams.h"

#include <ATen/dlpack.h>
#include <ATen/ops/from_blob.h>

#if ATB_KNOWS_SIGNATURES
namespace at {
TORCH_API DLManagedTensor *toDLPack(const Tensor &src);
TORCH_API Tensor fromDLPack(DLManagedTensor *src, std::function<void(void *)> deleter);
} // namespace at
#else
#include <ATen/DLConvertor.h>
#endif

namespace atb {

namespace runtime {
namespace {

Borrow hold_storage(const Tensor &tensor) {
  forget_casts_of(tensor);
  return std::make_shared<HeldStorage>(tensor.storage());
}

Tensor over_lent_memory(Tensor tensor) {
  note_lent_storage(tensor.storage());
  c10::StorageImpl &storage = *tensor.storage().unsafeGetStorageImpl();
  storage.set_allocator(c10::GetAllocator(tensor.device().type()));
  storage.set_resizable(true);
  return tensor;
}

// Part of such a tensor's value is a flag, which the other side would never see.
void require_plain_memory(const Tensor &tensor) {
  require_data(tensor);
  if (tensor.is_conj() || tensor.is_neg() || tensor._is_zerotensor())
    fail(ATB_KIND_VALUE, "a lazily conjugated, negated or zero tensor cannot share its memory: "
                         "use resolve_conj, resolve_neg or clone first");
}

} // namespace

Tensor from_buffer(Bytes data, const SharedLoan &owner, at::ScalarType dtype,
                   at::IntArrayRef shape) {
  require_filled_shape(data, dtype, shape);
  if (reinterpret_cast<uintptr_t>(data.data) % c10::elementSize(dtype))
    fail(ATB_KIND_VALUE, c10::str("a buffer of ", dtype_name(dtype), " must be aligned to ",
                                  c10::elementSize(dtype), " bytes; copy it instead"));
  const auto *bytes = static_cast<const uint8_t *>(data.data);
  if (dtype == at::kBool && std::any_of(bytes, bytes + data.size, [](int b) { return b > 1; }))
    fail(ATB_KIND_VALUE, "a buffer of bools may hold only 0 and 1");
  if (!data.size)
    return from_host(data, dtype, shape);
  return over_lent_memory(at::from_blob(
      data.data, shape, [owner](void *) {}, at::TensorOptions(dtype)));
}

std::tuple<int64_t, int64_t, Borrow> borrow_data(const Tensor &self, at::ScalarType dtype) {
  require_plain_memory(self);
  if (self.scalar_type() != dtype)
    fail(ATB_KIND_VALUE, c10::str("the tensor holds ", dtype_name(self.scalar_type()),
                                  " elements, not ", dtype_name(dtype), "; convert it first"));
  if (!self.is_cpu() || !self.is_contiguous())
    fail(ATB_KIND_VALUE, "only a contiguous tensor on the CPU can lend its data: move it, or use "
                         "contiguous, first");
  Borrow borrow = hold_storage(self);
  return {reinterpret_cast<intptr_t>(self.data_ptr()), self.numel(), std::move(borrow)};
}

int64_t to_dlpack(const Tensor &self) {
  require_plain_memory(self);
  if (self.requires_grad())
    fail(ATB_KIND_VALUE, "a tensor that requires a gradient cannot be exported: detach it first");
  order_before_default_stream(self.device());
  if (!self.is_cpu() || !self.numel())
    return reinterpret_cast<intptr_t>(at::toDLPack(self));
  Borrow borrow = hold_storage(self);
  return reinterpret_cast<intptr_t>(at::toDLPack(at::from_blob(
      self.data_ptr(), self.sizes(), self.strides(), [borrow](void *) {}, self.options())));
}

Tensor from_dlpack(int64_t address) {
  auto *managed = reinterpret_cast<DLManagedTensor *>(address); // NOLINT(performance-no-int-to-ptr)
  if (!managed)
    fail(ATB_KIND_VALUE, "the address of the DLManagedTensor is null");
  const DLTensor &given = managed->dl_tensor;
  if (given.ndim < 0 || (given.ndim && !given.shape))
    fail(ATB_KIND_VALUE, "the DLManagedTensor has no shape");
  for (int i = 0; i < given.ndim; i++)
    if (given.shape[i] < 0 || (given.strides && given.strides[i] < 0 && given.shape[i] > 1))
      fail(ATB_KIND_VALUE, "libtorch has no negative sizes or strides: copy the array first");
  // Some releases ignore the offset.
  DLManagedTensor moved{given, nullptr, nullptr};
  moved.dl_tensor.data = static_cast<char *>(given.data) + given.byte_offset;
  moved.dl_tensor.byte_offset = 0;
  auto owned = std::make_shared<DLManagedTensor *>(nullptr);
  Tensor tensor = over_lent_memory(at::fromDLPack(&moved, [owned](void *) {
    if (*owned && (*owned)->deleter)
      (*owned)->deleter(*owned);
  }));
  *owned = managed;
  return tensor;
}

} // namespace runtime
} // namespace atb
