#include "model_tensors.h"

#include <c10/core/InferenceMode.h>
#include <torch/csrc/autograd/function.h>

namespace atb::runtime {

void ModelKeys::add(const Tensor &tensor) {
  keys.add_values(*tensor.unsafeGetTensorImpl()).add_gradient(tensor);
  may_be_in_any_graph |=
      !tensor.requires_grad() &&
      (tensor.use_count() > 1 || tensor.unsafeGetTensorImpl()->unsafe_storage().use_count() > 1);
}

void fill_meta_tensor(const Tensor &tensor, const Tensor &source, bool may_share) {
  c10::InferenceMode as_made(tensor.is_inference());
  c10::NoGradGuard no_grad;
  bool shares = may_share && source.layout() == at::kStrided && source.is_contiguous() &&
                source.storage().use_count() == 1 && source.is_inference() == tensor.is_inference();
  Tensor data = source.to(source.options().dtype(tensor.dtype()), false, !shares,
                          source.layout() == at::kStrided ? at::MemoryFormat::Contiguous
                                                          : at::MemoryFormat::Preserve);
  // These are the steps of set_data, which refuses meta.
  if (tensor.requires_grad()) {
    torch::autograd::impl::get_autograd_meta(tensor)->grad_accumulator_.reset();
    tensor.mutable_grad().reset();
  }
  tensor.unsafeGetTensorImpl()->shallow_copy_from(data.getIntrusivePtr());
}

} // namespace atb::runtime
