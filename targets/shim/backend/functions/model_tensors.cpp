#include "model_tensors.h"

#include "../core/copying.h"

#include <c10/core/InferenceMode.h>
#include <torch/csrc/autograd/function.h>

#include <map>
#include <unordered_set>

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

std::string some_of(const Strings &names) {
  constexpr size_t kMostShown = 8;
  return names.size() <= kMostShown
             ? c10::Join(", ", names)
             : c10::str(c10::Join(", ", StringList(names).slice(0, kMostShown)), " and ",
                        names.size() - kMostShown, " more");
}

std::tuple<Strings, Strings> copy_state(const Dict<std::string, Tensor> &own,
                                        const Dict<std::string, Tensor> &state, bool strict) {
  std::map<std::string, Tensor> given(state.begin(), state.end());
  std::vector<std::pair<Tensor, Tensor>> copies;
  std::unordered_set<const c10::TensorImpl *> covered; // a tied tensor needs only one of its names
  for (const auto &[name, tensor] : own)
    if (given.count(name))
      covered.insert(tensor.unsafeGetTensorImpl());
  Strings missing, unexpected;
  for (const auto &[name, tensor] : own) {
    auto found = given.extract(name);
    if (!found) {
      if (!covered.count(tensor.unsafeGetTensorImpl()))
        missing.push_back(name);
      continue;
    }
    const Tensor &value = found.mapped();
    if (value.sizes() != tensor.sizes())
      fail(ATB_KIND_VALUE, c10::str("'", name, "' has the shape ", tensor.sizes(),
                                    " in the module, and ", value.sizes(), " in the state"));
    if (value.layout() != tensor.layout() || (value.is_meta() && !tensor.is_meta()))
      fail(ATB_KIND_VALUE, "'" + name + "' in the state has no data, or another layout");
    copies.emplace_back(tensor, value);
  }
  for (const auto &entry : state)
    if (given.count(entry.first))
      unexpected.push_back(entry.first);
  if (strict && !missing.empty())
    fail(ATB_KIND_VALUE, "the state lacks " + some_of(missing));
  if (strict && !unexpected.empty())
    fail(ATB_KIND_VALUE, "the module has no place for " + some_of(unexpected));
  c10::NoGradGuard no_grad;
  for (const auto &[into, from] : copies)
    if (into.is_meta() && !from.is_meta())
      fill_meta_tensor(into, from, false);
    else
      copy_values(into, from);
  return {missing, unexpected};
}

} // namespace atb::runtime
