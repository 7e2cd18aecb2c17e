// Tensors of every layout, parameters and devices.
#include "formats.h"

#include "../../../system/compiler.h"

#include <ATen/ops/_make_per_channel_quantized_tensor.h>
#include <ATen/ops/_make_per_tensor_quantized_tensor.h>
#include <ATen/ops/_sparse_compressed_tensor_unsafe.h>
#include <ATen/ops/_sparse_coo_tensor_unsafe.h>
#include <ATen/ops/_validate_sparse_compressed_tensor_args.h>
#include <ATen/ops/_validate_sparse_coo_tensor_args.h>
#include <ATen/ops/empty.h>

namespace atb::weights {
namespace {

Tensor with_grad(const Tensor &tensor, bool requires_grad) {
  return requires_grad ? tensor.detach().set_requires_grad(true) : tensor;
}

// Nearly every maker starts with a storage, an offset, a shape and strides.
Tensor view_in(const Items &arguments, at::ScalarType dtype) {
  return view_inside(arguments.plain(0), dtype, arguments.integer(1), arguments.sizes(2),
                     arguments.sizes(3));
}

Tensor view_in(const Items &arguments) {
  return view_in(arguments, arguments.plain(0).scalar_type());
}

Tensor with_flags(Tensor tensor, const Items &arguments, size_t index) {
  if (index < arguments.size() && arguments[index].isGenericDict())
    for (const auto &entry : arguments[index].toGenericDict()) {
      if (entry.key() == "conj" && entry.value() == true)
        tensor = tensor.conj();
      if (entry.key() == "neg" && entry.value() == true)
        tensor = tensor._neg_view();
    }
  return with_grad(tensor, arguments.flag(4));
}

IValue typed_tensor(const Recipe &recipe) {
  return with_flags(view_in(recipe.arguments), recipe.arguments, 6);
}

// Newer dtypes have no storage class, so their storage was read as bytes.
IValue untyped_tensor(const Recipe &recipe) {
  at::ScalarType dtype = recipe.arguments.dtype(6);
  if (dtype == at::kBool || (recipe.loading.is_big_endian && c10::elementSize(dtype) > 1))
    refuse_content("its ", dtype, " elements are in a storage that does not tell their form");
  return with_flags(view_in(recipe.arguments, dtype), recipe.arguments, 7);
}

IValue parameter(const Recipe &recipe) {
  return with_grad(recipe.arguments.tensor(0), recipe.arguments.flag(1));
}

// An instance of a subclass, or a tensor with attributes, becomes the tensor alone.
IValue subclass(const Recipe &recipe) {
  const Items &given = recipe.arguments;
  auto tensor = rebuild_torch({given.text(0), Items(given[2]), {}, recipe.loading});
  return tensor ? *tensor : given[3]; // a wrapper keeps its tensors in its attributes
}

IValue from_other_device(const Recipe &recipe) {
  const Items &given = recipe.arguments;
  return with_grad(recipe.loading.walk(given.plain(0)).to(given.dtype(1)), given.flag(3));
}

IValue meta_tensor(const Recipe &recipe) {
  const Items &given = recipe.arguments;
  at::ScalarType dtype = given.dtype(0);
  at::Storage endless =
      at::empty({int64_t{1} << 60}, at::dtype(at::kByte).device(at::kMeta)).storage();
  Tensor view = runtime::checked_view(endless, dtype, 0, given.sizes(1), given.sizes(2));
  return with_grad(view.new_empty_strided(view.sizes(), view.strides()), given.flag(3));
}

// The storage was read as the integers that it holds.
IValue quantized_tensor(const Recipe &recipe) {
  Tensor integers = recipe.loading.walk(view_in(recipe.arguments));
  Items scheme(recipe.arguments[4]);
  if (scheme.text(0) == "torch.per_tensor_affine")
    return at::_make_per_tensor_quantized_tensor(integers, scheme.real(1), scheme.integer(2));
  int64_t axis = scheme.integer(3);
  for (const Tensor &each : {scheme.plain(1), scheme.plain(2)})
    if (axis < 0 || axis >= integers.dim() || recipe.loading.walk(each).dim() != 1 ||
        each.size(0) != integers.size(axis))
      refuse_content("a quantized tensor needs a scale and a zero point for each channel");
  return at::_make_per_channel_quantized_tensor(integers, scheme.plain(1), scheme.plain(2), axis);
}

// Sparse kernels trust their indices. They are checked on the CPU, since a failed check on a GPU
// leaves it unusable.
IValue sparse_tensor(const Recipe &recipe) {
  const std::string &name = recipe.arguments.text(0);
  Items parts(recipe.arguments[1]);
  const Tensor &indices = recipe.loading.walk(parts.plain(0)),
               &second = recipe.loading.walk(parts.plain(1));
  if (name == "torch.sparse_coo") {
    std::vector<int64_t> shape = parts.sizes(2);
    runtime::bytes_of_shape(shape, at::kByte);
    if (!indices.is_meta())
      at::_validate_sparse_coo_tensor_args(indices.cpu(), second.cpu(), shape, parts.flag(3));
    return at::_sparse_coo_tensor_unsafe(indices, second, shape,
                                         second.options().layout(at::kSparse), parts.flag(3));
  }
  const std::pair<const char *, at::Layout> layouts[] = {{"torch.sparse_csr", at::kSparseCsr},
                                                         {"torch.sparse_csc", at::kSparseCsc},
                                                         {"torch.sparse_bsr", at::kSparseBsr},
                                                         {"torch.sparse_bsc", at::kSparseBsc}};
  for (const auto &[known, layout] : layouts)
    if (name == known) {
      const Tensor &values = recipe.loading.walk(parts.plain(2));
      std::vector<int64_t> shape = parts.sizes(3);
      runtime::bytes_of_shape(shape, at::kByte);
      if (!indices.is_meta())
        at::_validate_sparse_compressed_tensor_args(indices.cpu(), second.cpu(), values.cpu(),
                                                    shape, layout);
      return at::_sparse_compressed_tensor_unsafe(indices, second, values, shape,
                                                  values.options().layout(layout));
    }
  refuse_content("there is no sparse layout ", name);
}

// A device of a kind that this libtorch has never heard of stays a name.
IValue device(const Recipe &recipe) {
  const Items &given = recipe.arguments;
  std::string name =
      given.text(0) + (given.size() > 1 ? ":" + std::to_string(given.integer(1)) : "");
  try {
    return c10::Device(name);
  } catch (const c10::Error &) {
    return name;
  }
}

// Outside torch.save, a storage is pickled as a whole file of the legacy format.
IValue embedded_storage(const Recipe &recipe) {
  if (recipe.loading.is_nested)
    refuse_content("a storage holds another");
  std::string_view bytes = recipe.arguments.bytes(0, recipe.loading);
  Loading inner{recipe.loading.device, false, true};
  IValue storage = load_pickle(Source(bytes.data(), bytes.size()), inner);
  if (!storage.isTensor())
    refuse_content("it holds no storage");
  return storage;
}

} // namespace

Tensor view_inside(const Tensor &base, at::ScalarType dtype, int64_t offset, at::IntArrayRef shape,
                   at::IntArrayRef strides) {
  if (offset < 0 || atb_add_overflows(offset, base.storage_offset(), &offset))
    refuse_content("a view's offset is negative or too large");
  return runtime::checked_view(base.storage(), dtype, offset, shape, strides);
}

Optional<IValue> rebuild_torch(const Recipe &recipe) {
  static constexpr std::pair<std::string_view, IValue (*)(const Recipe &)> kMakers[] = {
      {"torch._utils._rebuild_tensor", typed_tensor},
      {"torch._utils._rebuild_tensor_v2", typed_tensor},
      {"torch._utils._rebuild_tensor_v3", untyped_tensor},
      {"torch._utils._rebuild_parameter", parameter},
      {"torch._utils._rebuild_parameter_with_state", parameter},
      {"torch.nn.parameter.Parameter", parameter},
      {"torch._tensor._rebuild_from_type", subclass},
      {"torch._tensor._rebuild_from_type_v2", subclass},
      {"torch._utils._rebuild_device_tensor_from_numpy", from_other_device},
      {"torch._utils._rebuild_device_tensor_from_cpu_tensor", from_other_device},
      {"torch._utils._rebuild_xla_tensor", from_other_device},
      {"torch._utils._rebuild_meta_tensor_no_storage", meta_tensor},
      {"torch._utils._rebuild_qtensor", quantized_tensor},
      {"torch._utils._rebuild_sparse_tensor", sparse_tensor},
      {"torch.storage._load_from_bytes", embedded_storage},
      {"torch.device", device},
  };
  for (const auto &[name, make] : kMakers)
    if (recipe.maker == name)
      return make(recipe);
  return {};
}

} // namespace atb::weights
