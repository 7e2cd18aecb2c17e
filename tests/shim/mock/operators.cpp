// An operator copies its arguments to the host, runs the CPU's kernel, and queues the copy back. So
// every result is late.
#include "mock.h"

#include <ATen/ATen.h>
#include <ATen/EmptyTensor.h>
#include <ATen/autocast_mode.h>
#include <ATen/native/CPUFallback.h>
#include <ATen/native/Resize.h>
#include <torch/library.h>

#include <mutex>
#include <set>
#include <thread>

namespace mock {
namespace {

using at::Tensor;
template <class T> using Maybe = std::optional<T>;

constexpr c10::DispatchKeySet kKeys(c10::DispatchKey::PrivateUse1);

Tensor empty(at::IntArrayRef shape, Maybe<at::ScalarType> dtype, Maybe<at::Layout>,
             Maybe<c10::Device> device, Maybe<bool>, Maybe<at::MemoryFormat> format) {
  c10::DeviceGuard guard(device.value_or(kType));
  return at::detail::empty_generic(shape, device_allocator(), kKeys, c10::dtype_or_default(dtype),
                                   format);
}

Tensor empty_strided(at::IntArrayRef shape, at::IntArrayRef strides, Maybe<at::ScalarType> dtype,
                     Maybe<at::Layout>, Maybe<c10::Device> device, Maybe<bool>) {
  c10::DeviceGuard guard(device.value_or(kType));
  return at::detail::empty_strided_generic(shape, strides, device_allocator(), kKeys,
                                           c10::dtype_or_default(dtype));
}

void make_room(const Tensor &tensor) {
  size_t needed = at::detail::computeStorageNbytes(tensor.sizes(), tensor.strides(),
                                                   tensor.itemsize(), tensor.storage_offset());
  if (needed > tensor.storage().nbytes())
    at::detail::getPrivateUse1Hooks().resizePrivateUse1Bytes(tensor.storage(), needed);
}

const Tensor &resize(const Tensor &self, at::IntArrayRef shape, Maybe<at::MemoryFormat> format) {
  if (self.sizes() != shape)
    self.unsafeGetTensorImpl()->set_sizes_contiguous(shape);
  if (format)
    self.unsafeGetTensorImpl()->empty_tensor_restride(*format);
  make_room(self);
  return self;
}

Tensor &set_storage(Tensor &self, at::Storage storage, int64_t offset, at::IntArrayRef shape,
                    at::IntArrayRef strides) {
  at::native::checkSetStorage(self, std::move(storage), offset, shape, strides);
  c10::TensorImpl &impl = *self.unsafeGetTensorImpl();
  impl.set_storage_offset(offset);
  strides.data() ? impl.set_sizes_and_strides(shape, strides) : impl.set_sizes_contiguous(shape);
  make_room(self);
  return self;
}

// A CPU tensor over the same memory. It keeps a device's memory alive, and not the host's.
Tensor host_view(const Tensor &tensor) {
  at::Storage kept = tensor.is_cpu() ? at::Storage() : tensor.storage();
  Tensor view = at::from_blob(
      host_address(tensor.const_data_ptr()), tensor.sizes(), tensor.strides(), [kept](void *) {},
      at::TensorOptions(tensor.dtype()));
  view._set_conj(tensor.is_conj());
  view._set_neg(tensor.is_neg());
  return view;
}

Tensor copy_from(const Tensor &source, const Tensor &target, bool non_blocking) {
  if (!target.numel())
    return target;
  const Tensor &host = target.is_cpu() ? target : source;
  bool is_late = !host.is_cpu() || (non_blocking && is_pinned(host.storage().data()));
  Tensor staged = source.is_cpu() && !is_late ? source.clone() : Tensor();
  std::shared_ptr<void> block = hold_pinned_block(host.storage().data_ptr().get_context());
  if (!source.is_cpu() && !target.is_cpu() && source.device() != target.device())
    finish_current_stream(source.device());
  c10::Device device = target.is_cpu() ? source.device() : target.device();
  queue_work(device, [to = host_view(target), from = host_view(staged.defined() ? staged : source),
                      staged, block] {
    c10::impl::ForceDispatchKeyGuard plain(c10::default_included_set, c10::default_excluded_set);
    c10::InferenceMode unseen;
    to.copy_(from.is_alias_of(to) ? from.clone() : from);
  });
  if (target.is_cpu() && !is_late)
    finish_current_stream(device);
  return target;
}

Tensor copy_and_resize(const Tensor &source, const Tensor &target) {
  if (target.sizes() != source.sizes())
    target.resize_(source.sizes());
  return target.is_cpu() && source.is_cpu() ? target.copy_(source)
                                            : copy_from(source, target, false);
}

// CUDA takes a number, and some kinds of index, from the CPU. All else must be on one device.
void require_one_device(const c10::FunctionSchema &schema, at::ArrayRef<c10::IValue> arguments) {
  Maybe<c10::Device> device;
  for (size_t i = 0; i < arguments.size(); i++) {
    const c10::IValue &argument = arguments[i];
    std::vector<Tensor> tensors = argument.isTensorList() ? argument.toTensorVector()
                                  : argument.isTensor()   ? std::vector{argument.toTensor()}
                                                          : std::vector<Tensor>();
    for (const Tensor &tensor : tensors)
      if (tensor.defined() && !(tensor.is_cpu() && tensor.dim() == 0)) {
        device = device.value_or(tensor.device());
        TORCH_CHECK(tensor.device() == *device, schema.name(), " got tensors on ", *device, " and ",
                    tensor.device());
      }
  }
}

// As cuBLAS does, a matrix product takes a handle for each thread.
std::mutex handles_mutex;
std::set<std::thread::id> handles;

void fall_back(const c10::OperatorHandle &op, torch::jit::Stack *stack) {
  require_one_device(op.schema(), torch::jit::last(*stack, op.schema().arguments().size()));
  if (op.schema().name() == "aten::mm") {
    std::lock_guard<std::mutex> lock(handles_mutex);
    handles.insert(std::this_thread::get_id());
  }
  at::native::cpu_fallback(op, stack, true);
}

Tensor convolution(const Tensor &input, const Tensor &weight, const Maybe<Tensor> &bias,
                   at::IntArrayRef stride, at::IntArrayRef padding, at::IntArrayRef dilation,
                   bool transposed, at::IntArrayRef more_padding, int64_t groups) {
  TORCH_CHECK(input.device() == weight.device(), "a convolution got tensors on two devices");
  Tensor added = bias && bias->defined() ? bias->cpu() : Tensor();
  return at::convolution(input.cpu(), weight.cpu(), added, stride, padding, dilation, transposed,
                         more_padding, groups)
      .to(input.device());
}

std::tuple<Tensor, Tensor, Tensor>
convolution_backward(const Tensor &grad, const Tensor &input, const Tensor &weight,
                     at::IntArrayRef stride, at::IntArrayRef padding, at::IntArrayRef dilation,
                     bool transposed, at::IntArrayRef more_padding, int64_t groups,
                     std::array<bool, 3> wanted) {
  auto [of_input, of_weight, of_bias] =
      at::convolution_backward(grad.cpu(), input.cpu(), weight.cpu(), grad.size(1), stride, padding,
                               dilation, transposed, more_padding, groups, wanted);
  auto back = [&](const Tensor &each) { return each.defined() ? each.to(grad.device()) : each; };
  return {back(of_input), back(of_weight), back(of_bias)};
}

Tensor biased(const Tensor &gates, const Maybe<Tensor> &bias) {
  return bias && bias->defined() ? gates + *bias : gates;
}

// libtorch expects these two of every accelerator, and has them only for real ones.
std::tuple<Tensor, Tensor, Tensor> lstm_cell(const Tensor &input, const Tensor &hidden,
                                             const Tensor &cell, const Maybe<Tensor> &input_bias,
                                             const Maybe<Tensor> &hidden_bias) {
  auto gates = (biased(input, input_bias) + biased(hidden, hidden_bias)).chunk(4, 1);
  Tensor next = gates[1].sigmoid() * cell + gates[0].sigmoid() * gates[2].tanh();
  return {gates[3].sigmoid() * next.tanh(), next, next};
}

std::tuple<Tensor, Tensor> gru_cell(const Tensor &input, const Tensor &hidden, const Tensor &state,
                                    const Maybe<Tensor> &input_bias,
                                    const Maybe<Tensor> &hidden_bias) {
  auto x = biased(input, input_bias).chunk(3, 1), h = biased(hidden, hidden_bias).chunk(3, 1);
  Tensor fresh = (x[2] + (x[0] + h[0]).sigmoid() * h[2]).tanh();
  return {fresh + (x[1] + h[1]).sigmoid() * (state - fresh), fresh};
}

void add_composites(torch::Library &library) {
  library.impl("_thnn_fused_lstm_cell", lstm_cell);
  library.impl("_thnn_fused_gru_cell", gru_cell);
  library.impl("_has_compatible_shallow_copy_type", [](const Tensor &self, const Tensor &from) {
    return self.layout() == from.layout() && !self.is_meta() && !from.is_meta();
  });
}

} // namespace

TORCH_LIBRARY_IMPL(_, PrivateUse1, library) {
  library.fallback(torch::CppFunction::makeFromBoxedFunction<fall_back>());
}

TORCH_LIBRARY_IMPL(aten, Conjugate, library) {
  library.impl("_copy_from", torch::CppFunction::makeFallthrough());
}

TORCH_LIBRARY_IMPL(aten, Negative, library) {
  library.impl("_copy_from", torch::CppFunction::makeFallthrough());
}

TORCH_LIBRARY_IMPL(_, AutocastPrivateUse1, library) {
  library.fallback(torch::CppFunction::makeFallthrough());
}

TORCH_LIBRARY_IMPL(aten, AutocastPrivateUse1, m){KERNEL_PRIVATEUSEONE(linear, lower_precision_fp)
                                                     KERNEL_PRIVATEUSEONE(mm, lower_precision_fp)}

TORCH_LIBRARY_IMPL(aten, AutogradPrivateUse1, library) {
  add_composites(library);
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  add_composites(library);
  library.impl("empty.memory_format", empty);
  library.impl("empty_strided", empty_strided);
  library.impl("resize_", resize);
  library.impl("set_.source_Storage_storage_offset", set_storage);
  library.impl("set_.source_Storage", at::native::set_);
  library.impl("set_.source_Tensor", at::native::set_tensor_);
  library.impl("is_set_to", at::native::is_set_to);
  library.impl("_copy_from", copy_from);
  library.impl("_copy_from_and_resize", copy_and_resize);
  library.impl("as_strided", at::native::as_strided_tensorimpl);
  library.impl("view", at::native::view);
  library.impl("_reshape_alias", at::native::_reshape_alias);
  library.impl("unfold", at::native::unfold);
  library.impl("view_as_real", at::native::view_as_real);
  library.impl("view_as_complex", at::native::view_as_complex);
  library.impl("record_stream", [](Tensor &, c10::Stream) {});
  library.impl("convolution_overrideable", convolution);
  library.impl("convolution_backward_overrideable", convolution_backward);
}

TORCH_LIBRARY(mock, library) {
  library.def("have_one_queue", have_one_queue);
  library.def("set_capacity", set_capacity);
  library.def("count_emptied_caches", count_emptied_caches);
  library.def("count_handles", [] { return static_cast<int64_t>(handles.size()); });
  library.def("fail", [](const std::string &message) { TORCH_CHECK(false, message); });
}

} // namespace mock
