#include "convert.h"

#include <atenbind/values.h>

#include <ATen/core/IListRef.h>
#include <ATen/core/List.h>

namespace atb {
namespace {

template <class T> at::ArrayRef<T> read_items(Call &call, const atb_value &value) {
  List list(call, value);
  auto &items = call.hold<c10::SmallVector<T, 6>>();
  items.reserve(list.size());
  for (size_t i = 0; i < list.size(); i++)
    items.push_back(as<T>(list[i]));
  return items;
}

// A Scalar that is not symbolic owns nothing, so it needs no destructor.
template <class Number> const at::Scalar &place_scalar(Call &call, Number number) {
  return *new (call.room_for<at::Scalar>(1)) at::Scalar(number);
}

// A second name for a pinned slot's tensor. It adds no reference, so it must never be destroyed.
at::Tensor borrowed(const at::Tensor &tensor) noexcept {
  using Pointer = c10::intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl>;
  return at::Tensor(Pointer::reclaim(tensor.unsafeGetTensorImpl()));
}

void check_data(Call &call, const atb_value &value, int64_t tag, const char *expected) {
  if (value.tag != tag)
    call.refuse_type(value, expected);
  if (value.count < 0 || (value.count && !value.data))
    call.refuse(ATB_KIND_VALUE, "has no data or a negative length");
}

[[gnu::cold, gnu::noinline]] void check_unsigned(Call &call, const atb_value &value) {
  if (value.tag != ATB_UNSIGNED)
    call.refuse_type(value, "an integer");
  if (value.integer < 0)
    call.refuse(ATB_KIND_VALUE, "is " + std::to_string(static_cast<uint64_t>(value.integer)) +
                                    ", which is too large for a signed 64-bit integer");
}

[[gnu::cold, gnu::noinline]] const at::Scalar &place_unsigned(Call &call, const atb_value &value) {
#if ATB_LIBTORCH_AT_LEAST(2, 3)
  return place_scalar(call, static_cast<uint64_t>(value.integer));
#else
  check_unsigned(call, value);
  return place_scalar(call, value.integer);
#endif
}

[[gnu::noinline]] const at::Scalar &place_rare_scalar(Call &call, const atb_value &value) {
  if (value.tag == ATB_BOOL)
    return place_scalar(call, value.integer != 0);
  if (value.tag == ATB_UNSIGNED)
    return place_unsigned(call, value);
  if (value.tag != ATB_COMPLEX)
    call.refuse_type(value, "a number");
  return place_scalar(call, c10::complex<double>(value.real, value.imaginary));
}

// glibc's calloc passes by the thread's cache.
void *allocate(size_t count, size_t size) {
  void *memory = count < SIZE_MAX / size ? malloc((count ? count : 1) * size) : nullptr;
  if (!memory)
    throw std::bad_alloc();
  return memory;
}

} // namespace

std::string no_member(int64_t number) {
  return std::to_string(number) + " is no member of its enum in libtorch " TORCH_VERSION
                                  ", which the shim was built for; the binding was generated for "
                                  "libtorch " ATB_LIBTORCH_VERSION;
}

bool read(Call &call, const atb_value &value, As<bool>) {
  if (value.tag != ATB_BOOL)
    call.refuse_type(value, "a bool");
  return value.integer != 0;
}

int64_t read(Call &call, const atb_value &value, As<int64_t>) {
  if (C10_UNLIKELY(value.tag != ATB_INT))
    check_unsigned(call, value);
  return value.integer;
}

c10::DeviceIndex read(Call &call, const atb_value &value, As<c10::DeviceIndex>) {
  int64_t index = read(call, value, As<int64_t>{});
  if (index < -1 || index > std::numeric_limits<c10::DeviceIndex>::max())
    call.refuse(ATB_KIND_VALUE, "has the device index " + std::to_string(index) + ", out of range");
  return static_cast<c10::DeviceIndex>(index);
}

double read(Call &call, const atb_value &value, As<double>) {
  if (value.tag == ATB_INT)
    return static_cast<double>(value.integer);
  if (value.tag == ATB_UNSIGNED)
    return static_cast<double>(static_cast<uint64_t>(value.integer));
  if (value.tag != ATB_FLOAT)
    call.refuse_type(value, "a float");
  return value.real;
}

c10::SymInt read(Call &call, const atb_value &value, As<c10::SymInt>) {
  return read(call, value, As<int64_t>{});
}

const at::Scalar &read(Call &call, const atb_value &value, As<at::Scalar>) {
  if (C10_LIKELY(value.tag == ATB_INT))
    return place_scalar(call, value.integer);
  return value.tag == ATB_FLOAT ? place_scalar(call, value.real) : place_rare_scalar(call, value);
}

const std::string &read(Call &call, const atb_value &value, As<std::string>) {
  check_data(call, value, ATB_STRING, "a string");
  return call.hold<std::string>(value.count ? static_cast<const char *>(value.data) : "",
                                static_cast<size_t>(value.count));
}

// A copy, because some kernels read a view as if a NUL ended it.
StringView read(Call &call, const atb_value &value, As<StringView>) {
  return read(call, value, As<std::string>{});
}

Bytes read(Call &call, const atb_value &value, As<Bytes>) {
  check_data(call, value, ATB_BYTES, "bytes");
  return {const_cast<void *>(value.data), static_cast<size_t>(value.count)};
}

c10::Device read(Call &call, const atb_value &value, As<c10::Device>) {
  if (value.tag == ATB_STRING) {
    c10::Device named(read(call, value, As<std::string>{}));
    call.note_device(named.type());
    return named;
  }
  if (value.tag != ATB_DEVICE)
    call.refuse_type(value, "a device");
  auto type = read(call, atb_int_value(value.integer), As<c10::DeviceType>{});
  auto index = read(call, atb_int_value(value.count), As<c10::DeviceIndex>{});
  call.note_device(type);
  // A zeroed device is the CPU, which libtorch gives no index.
  return {type, type == c10::kCPU && index == 0 ? c10::DeviceIndex{-1} : index};
}

const at::Tensor &read(Call &call, const atb_value &value, As<at::Tensor>) {
  const Slot &slot = call.borrow(value, "a tensor");
  if (slot.object)
    call.refuse_handle(value, "a tensor");
  return slot.tensor;
}

const Optional<at::Tensor> &read(Call &call, const atb_value &value, As<Optional<at::Tensor>>) {
  void *room = call.room_for<Optional<at::Tensor>>(1);
  if (is_none(value))
    return *new (room) Optional<at::Tensor>();
  return *new (room) Optional<at::Tensor>(borrowed(read(call, value, As<at::Tensor>{})));
}

const Optional<at::Scalar> &read(Call &call, const atb_value &value, As<Optional<at::Scalar>>) {
  void *room = call.room_for<Optional<at::Scalar>>(1);
  if (is_none(value))
    return *new (room) Optional<at::Scalar>();
  return *new (room) Optional<at::Scalar>(read(call, value, As<at::Scalar>{}));
}

at::IntArrayRef read(Call &call, const atb_value &value, As<at::IntArrayRef>) {
  if (value.tag == ATB_INTS)
    return {static_cast<const int64_t *>(value.data), List(call, value).size()};
  return read_items<int64_t>(call, value);
}

at::OptionalIntArrayRef read(Call &call, const atb_value &value, As<at::OptionalIntArrayRef>) {
  at::OptionalIntArrayRef list;
  if (!is_none(value))
    list = read(call, value, As<at::IntArrayRef>{});
  return list;
}

c10::SymIntArrayRef read(Call &call, const atb_value &value, As<c10::SymIntArrayRef>) {
  return c10::fromIntArrayRefSlow(read(call, value, As<at::IntArrayRef>{}));
}

at::OptionalSymIntArrayRef read(Call &call, const atb_value &value,
                                As<at::OptionalSymIntArrayRef>) {
  at::OptionalSymIntArrayRef list;
  if (!is_none(value))
    list = read(call, value, As<c10::SymIntArrayRef>{});
  return list;
}

at::ArrayRef<double> read(Call &call, const atb_value &value, As<at::ArrayRef<double>>) {
  return read_items<double>(call, value);
}

at::ArrayRef<at::Scalar> read(Call &call, const atb_value &value, As<at::ArrayRef<at::Scalar>>) {
  return read_items<at::Scalar>(call, value);
}

at::ArrayRef<std::string> read(Call &call, const atb_value &value, As<at::ArrayRef<std::string>>) {
  return read_items<std::string>(call, value);
}

[[gnu::flatten]] at::TensorList read(Call &call, const atb_value &value, As<at::TensorList>) {
  List list(call, value);
  auto *tensors = call.room_for<at::Tensor>(list.size());
  for (size_t i = 0; i < list.size(); i++)
    new (tensors + i) at::Tensor(borrowed(as<at::Tensor>(list[i])));
  return {tensors, list.size()};
}

const at::ITensorListRef &read(Call &call, const atb_value &value, As<at::ITensorListRef>) {
  return call.hold<at::ITensorListRef>(read(call, value, As<at::TensorList>{}));
}

const OptionalTensors &read(Call &call, const atb_value &value, As<OptionalTensors>) {
  List list(call, value);
  auto &tensors = call.hold<OptionalTensors>();
  for (size_t i = 0; i < list.size(); i++)
    tensors.push_back(as<Optional<at::Tensor>>(list[i]));
  return tensors;
}

#ifdef ATB_HAS_DIMNAME
at::Dimname read(Call &call, const atb_value &value, As<at::Dimname>) {
  const std::string &name = read(call, value, As<std::string>{});
  return name == "*" ? at::Dimname::wildcard() : at::Dimname::fromSymbol(at::Symbol::dimname(name));
}

at::DimnameList read(Call &call, const atb_value &value, As<at::DimnameList>) {
  return read_items<at::Dimname>(call, value);
}
#endif

void write(Call &, atb_value &out, bool flag) {
  out = atb_bool_value(flag);
}

void write(Call &, atb_value &out, int64_t number) {
  out = atb_int_value(number);
}

void write(Call &, atb_value &out, double number) {
  out = atb_float_value(number);
}

void write(Call &, atb_value &out, const c10::SymInt &number) {
  out = atb_int_value(number.guard_int(__FILE__, __LINE__));
}

void write(Call &, atb_value &out, const c10::SymBool &flag) {
  out = atb_bool_value(flag.guard_bool(__FILE__, __LINE__));
}

void write(Call &, atb_value &out, const at::Scalar &scalar) {
#if ATB_LIBTORCH_AT_LEAST(2, 3)
  if (scalar.type() == at::kUInt64 && scalar.toUInt64() > INT64_MAX) {
    out = atb_unsigned_value(scalar.toUInt64());
    return;
  }
#endif
  if (scalar.isComplex())
    out = atb_complex_value(scalar.toComplexDouble().real(), scalar.toComplexDouble().imag());
  else if (scalar.isFloatingPoint())
    out = atb_float_value(scalar.toDouble());
  else
    out = scalar.isBoolean() ? atb_bool_value(scalar.toBool()) : atb_int_value(scalar.toLong());
}

void write(Call &, atb_value &out, const std::string &text) {
  void *copy = memcpy(allocate(text.size() + 1, 1), text.c_str(), text.size() + 1);
  out = atb_data_value(ATB_STRING, copy, static_cast<int64_t>(text.size()));
}

void write(Call &, atb_value &out, c10::Device device) {
  out = atb_make_value(ATB_DEVICE, static_cast<int64_t>(device.type()), device.index());
}

void write(Call &call, atb_value &out, at::Tensor &&tensor) {
  out = call.hand_out(std::move(tensor));
}

[[gnu::hot, gnu::flatten]] const at::Tensor &read_tensor_argument(Call &call, int index) {
  return read(call, call.argument(index), As<at::Tensor>{});
}

[[gnu::hot, gnu::flatten]] const at::Scalar &read_scalar_argument(Call &call, int index) {
  return read(call, call.argument(index), As<at::Scalar>{});
}

[[gnu::hot, gnu::flatten]] void add_tensor_result(Call &call, at::Tensor &&tensor) {
  write(call, call.add_result(), std::move(tensor));
}

atb_value *write_items(atb_value &out, int64_t tag, size_t count) {
  auto *items = static_cast<atb_value *>(allocate(count, sizeof(atb_value)));
  std::fill_n(items, count, atb_none_value());
  out = atb_data_value(tag, items, static_cast<int64_t>(count));
  return items;
}

void write(Call &, atb_value &out, at::IntArrayRef numbers) {
  std::transform(numbers.begin(), numbers.end(), write_items(out, ATB_LIST, numbers.size()),
                 atb_int_value);
}

} // namespace atb
