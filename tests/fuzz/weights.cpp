// The whole loader, with libtorch: from any bytes to tensors.
#include "../../targets/shim/backend/parts/weights/weights.h"
#include "readers.h"

namespace atb {

// The last element of each view is read, so that the sanitiser sees one that leaves its storage.
void fuzz::read_weights(const Source &source) {
  std::string bytes = source.head(source.size());
  Dict<std::string, at::Tensor> tensors;
  try {
    tensors = runtime::load_tensors_from_bytes({bytes.data(), bytes.size()}, {});
  } catch (const std::runtime_error &) {
    return;
  }
  for (const auto &[name, tensor] : tensors) {
    require(is_utf8(name));
    if (tensor.layout() != at::kStrided || !tensor.is_cpu() || !tensor.numel())
      continue;
    int64_t last = tensor.storage_offset();
    for (int64_t i = 0; i < tensor.dim(); i++)
      last += (tensor.size(i) - 1) * tensor.stride(i);
    static_cast<void>(static_cast<const volatile char *>(
        tensor.storage().data())[(last + 1) * tensor.element_size() - 1]);
  }
}

} // namespace atb
