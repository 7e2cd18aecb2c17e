// Between the ABI's values and C++ types: a `read` for each type that a function takes, and a
// `write` for each that one returns. The C++ signature chooses among them, so nothing here depends
// on a release's choice of `int64_t` or `SymInt`. A new type needs one of these, and nothing else.
#pragma once

#include "../versions.h"
#include "call.h"

#include <ATen/core/ATen_fwd.h>
#include <ATen/core/Generator.h>
#include <c10/core/Stream.h>

#if __has_include(<ATen/core/Dimname.h>)
#include <ATen/core/Dimname.h>
#define ATB_HAS_DIMNAME 1
#endif

#include <array>
#include <tuple>
#include <vector>

// Its header, which those of the lists include, would double what the operators' kernels read.
namespace c10 {
struct IValue;
}

namespace atb {

template <class T> struct As {};

struct Bytes {
  void *data;
  size_t size;
};

// A dict, in its order.
template <class K, class V> using Dict = std::vector<std::pair<K, V>>;

using OptionalTensors = c10::List<Optional<at::Tensor>>;

// What a `read` returns is, or converts to, the type asked for, and lasts as long as the call.
bool read(Call &, const atb_value &, As<bool>);
int64_t read(Call &, const atb_value &, As<int64_t>);
c10::DeviceIndex read(Call &, const atb_value &, As<c10::DeviceIndex>);
double read(Call &, const atb_value &, As<double>);
c10::SymInt read(Call &, const atb_value &, As<c10::SymInt>);
const at::Scalar &read(Call &, const atb_value &, As<at::Scalar>);
StringView read(Call &, const atb_value &, As<StringView>);
const std::string &read(Call &, const atb_value &, As<std::string>);
Bytes read(Call &, const atb_value &, As<Bytes>);
c10::Device read(Call &, const atb_value &, As<c10::Device>);
const at::Tensor &read(Call &, const atb_value &, As<at::Tensor>);
const Optional<at::Tensor> &read(Call &, const atb_value &, As<Optional<at::Tensor>>);
const Optional<at::Scalar> &read(Call &, const atb_value &, As<Optional<at::Scalar>>);
at::IntArrayRef read(Call &, const atb_value &, As<at::IntArrayRef>);
at::OptionalIntArrayRef read(Call &, const atb_value &, As<at::OptionalIntArrayRef>);
c10::SymIntArrayRef read(Call &, const atb_value &, As<c10::SymIntArrayRef>);
at::OptionalSymIntArrayRef read(Call &, const atb_value &, As<at::OptionalSymIntArrayRef>);
at::ArrayRef<double> read(Call &, const atb_value &, As<at::ArrayRef<double>>);
at::ArrayRef<at::Scalar> read(Call &, const atb_value &, As<at::ArrayRef<at::Scalar>>);
at::ArrayRef<std::string> read(Call &, const atb_value &, As<at::ArrayRef<std::string>>);
at::TensorList read(Call &, const atb_value &, As<at::TensorList>);
const at::ITensorListRef &read(Call &, const atb_value &, As<at::ITensorListRef>);
const OptionalTensors &read(Call &, const atb_value &, As<OptionalTensors>);
c10::IValue read(Call &, const atb_value &, As<c10::IValue>);
#ifdef ATB_HAS_DIMNAME
at::Dimname read(Call &, const atb_value &, As<at::Dimname>);
at::DimnameList read(Call &, const atb_value &, As<at::DimnameList>);
#endif

inline Any read(Call &call, const atb_value &value, As<Any>) {
  return {&call, value};
}
inline List read(Call &call, const atb_value &value, As<List>) {
  return {call, value};
}

// The number of members of each enum.
constexpr int64_t count_of(As<at::ScalarType>) {
  return static_cast<int64_t>(at::ScalarType::Undefined);
}
constexpr int64_t count_of(As<at::Layout>) {
  return static_cast<int64_t>(at::Layout::NumOptions);
}
constexpr int64_t count_of(As<at::MemoryFormat>) {
  return static_cast<int64_t>(at::MemoryFormat::NumOptions);
}
constexpr int64_t count_of(As<at::QScheme>) {
  return static_cast<int64_t>(at::QScheme::COMPILE_TIME_NUM_QSCHEMES);
}
constexpr int64_t count_of(As<c10::DeviceType>) {
  return c10::COMPILE_TIME_MAX_DEVICE_TYPES;
}

std::string no_member(int64_t number);

// libtorch indexes tables with its enums, so a value out of range must not reach it.
template <class E> bool is_member(int64_t number) {
  return number >= 0 && number < count_of(As<E>{});
}

template <class E, std::enable_if_t<std::is_enum_v<E>, int> = 0>
E read(Call &call, const atb_value &value, As<E>) {
  int64_t number = read(call, value, As<int64_t>{});
  if (!is_member<E>(number))
    call.refuse(ATB_KIND_VALUE, "is wrong: " + no_member(number));
  return static_cast<E>(number);
}

// The objects that handles name, besides tensors.
template <class T> constexpr const char *kObjectName = nullptr;
template <> inline constexpr const char *kObjectName<at::Generator> = "a generator";
template <> inline constexpr const char *kObjectName<at::Storage> = "a storage";
template <> inline constexpr const char *kObjectName<c10::Stream> = "a stream";

template <class T, std::enable_if_t<kObjectName<T> != nullptr, int> = 0>
const T &read(Call &call, const atb_value &value, As<T>) {
  auto *object = dynamic_cast<ObjectOf<T> *>(call.borrow(value, kObjectName<T>).object.get());
  if (!object)
    call.refuse_handle(value, kObjectName<T>);
  return object->value;
}

template <size_t N>
std::array<bool, N> read(Call &call, const atb_value &value, As<std::array<bool, N>>) {
  List list(call, value);
  if (list.size() != N)
    call.refuse(ATB_KIND_VALUE, "needs " + std::to_string(N) + " items");
  std::array<bool, N> flags{};
  for (size_t i = 0; i < N; i++)
    flags[i] = read(call, list[i].value, As<bool>{});
  return flags;
}

template <class T> Optional<T> read(Call &call, const atb_value &value, As<Optional<T>>) {
  return is_none(value) ? Optional<T>() : Optional<T>(read(call, value, As<T>{}));
}

template <class T> decltype(auto) as(const Any &any) {
  return read(*any.call, any.value, As<T>{});
}

template <class T> std::vector<T> read(Call &call, const atb_value &value, As<std::vector<T>>) {
  List list(call, value);
  std::vector<T> items;
  for (size_t i = 0; i < list.size(); i++)
    items.push_back(as<T>(list[i]));
  return items;
}

template <class K, class V> Dict<K, V> read(Call &call, const atb_value &value, As<Dict<K, V>>) {
  if (value.tag != ATB_DICT || value.count % 2)
    call.refuse_type(value, "a dict");
  atb_value flat = value;
  flat.tag = ATB_LIST;
  List list(call, flat);
  Dict<K, V> entries;
  for (size_t i = 0; i < list.size(); i += 2)
    entries.emplace_back(as<K>(list[i]), as<V>(list[i + 1]));
  return entries;
}

template <class... T, size_t... I>
std::tuple<T...> read_tuple(const List &list, std::index_sequence<I...>) {
  return {as<T>(list[I])...};
}

template <class... T>
std::tuple<T...> read(Call &call, const atb_value &value, As<std::tuple<T...>>) {
  List list(call, value);
  if (list.size() != sizeof...(T))
    call.refuse(ATB_KIND_VALUE, "needs " + std::to_string(sizeof...(T)) + " items");
  return read_tuple<T...>(list, std::index_sequence_for<T...>{});
}

// A `write` fills in `out` as it goes, so that the call can free what a failure leaves.
void write(Call &, atb_value &out, bool);
void write(Call &, atb_value &out, int64_t);
void write(Call &, atb_value &out, double);
void write(Call &, atb_value &out, const c10::SymInt &);
void write(Call &, atb_value &out, const c10::SymBool &);
void write(Call &, atb_value &out, const at::Scalar &);
void write(Call &, atb_value &out, const std::string &);
void write(Call &, atb_value &out, at::IntArrayRef);
void write(Call &, atb_value &out, c10::Device);
void write(Call &, atb_value &out, at::Tensor &&);
void write(Call &, atb_value &out, c10::IValue &&);

template <class E, std::enable_if_t<std::is_enum_v<E>, int> = 0>
void write(Call &call, atb_value &out, E member) {
  write(call, out, static_cast<int64_t>(member));
}

template <class T, std::enable_if_t<kObjectName<T> != nullptr, int> = 0>
void write(Call &call, atb_value &out, T &&object) {
  out = call.hand_out(std::make_unique<ObjectOf<T>>(std::forward<T>(object)));
}

// The commonest steps of a kernel, each as one function with all of its parts inlined.
const at::Tensor &read_tensor_argument(Call &, int index);
const at::Scalar &read_scalar_argument(Call &, int index);
void add_tensor_result(Call &, at::Tensor &&);

// Makes `out` a list, tuple or dict, and returns its items.
atb_value *write_items(atb_value &out, int64_t tag, size_t count);

template <class T> [[gnu::noinline]] void write(Call &call, atb_value &out, std::vector<T> &&list) {
  atb_value *items = write_items(out, ATB_LIST, list.size());
  for (size_t i = 0; i < list.size(); i++)
    write(call, items[i], T(std::move(list[i])));
}

template <class K, class V> void write(Call &call, atb_value &out, Dict<K, V> &&dict) {
  atb_value *items = write_items(out, ATB_DICT, 2 * dict.size());
  for (auto &[key, value] : dict) {
    write(call, *items++, std::move(key));
    write(call, *items++, std::move(value));
  }
}

// Only inside something else: a function's own tuple is its several results.
template <class... T> void write(Call &call, atb_value &out, std::tuple<T...> &&tuple) {
  atb_value *items = write_items(out, ATB_TUPLE, sizeof...(T));
  std::apply([&](auto &...each) { (write(call, *items++, std::move(each)), ...); }, tuple);
}

template <class T> void write(Call &call, atb_value &out, Optional<T> &&value) {
  if (value)
    write(call, out, std::move(*value));
  else
    out = atb_value{ATB_NONE, {}, {}};
}

} // namespace atb
