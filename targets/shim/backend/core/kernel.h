// Calls a C++ function with a call's arguments. The function's address is data, so this is
// compiled once for each distinct signature, and not once for each operator.
#pragma once

#include "convert.h"

#include <tuple>

namespace atb {

using Erased = void (*)();

constexpr int kAnyCount = -1;

struct Kernel {
  const char *name;               // null ends a table
  void (*invoke)(Call &, Erased); // null if this libtorch has no such function that we can call
  Erased function;
  int parameter_count, result_count; // or kAnyCount
  const char *schema;                // an operator's, as this libtorch declares it
};

// The tables of all kernels, ending with null.
extern const Kernel *const kKernelTables[];

template <class T> [[gnu::noinline]] decltype(auto) read_argument(Call &call, int index) {
  return read(call, call.argument(index), As<T>{});
}

template <> inline decltype(auto) read_argument<at::Tensor>(Call &call, int index) {
  return read_tensor_argument(call, index);
}

template <> inline decltype(auto) read_argument<at::Scalar>(Call &call, int index) {
  return read_scalar_argument(call, index);
}

// An operator could point its `Tensor &` at another tensor, so it gets one of its own.
template <>
[[gnu::noinline]] inline decltype(auto) read_argument<at::Tensor &>(Call &call, int index) {
  return call.hold<at::Tensor>(read_tensor_argument(call, index));
}

template <class T>
using Parameter = std::conditional_t<std::is_same_v<T, at::Tensor &>, T, std::decay_t<T>>;

// A reference is an argument handed back, which the caller has a handle to already.
template <class R> constexpr int kResultCount = !std::is_reference_v<R> && !std::is_void_v<R>;
template <class... R> constexpr int kResultCount<std::tuple<R...>> = (kResultCount<R> + ...);

template <class R> struct Results {
  [[gnu::noinline]] static void add(Call &call, R &&result) {
    if constexpr (kResultCount<R> != 0)
      write(call, call.add_result(), std::move(result));
  }
};

template <> struct Results<at::Tensor> {
  static void add(Call &call, at::Tensor &&result) { add_tensor_result(call, std::move(result)); }
};

template <class... R> struct Results<std::tuple<R...>> {
  [[gnu::noinline]] static void add(Call &call, std::tuple<R...> &&results) {
    std::apply([&](auto &...each) { (Results<R>::add(call, static_cast<R &&>(each)), ...); },
               results);
  }
};

template <class Signature, class Indices = void> struct Invoker;

template <class R, class... A>
struct Invoker<R(A...)> : Invoker<R(A...), std::index_sequence_for<A...>> {};

template <class R, class... A, size_t... I> struct Invoker<R(A...), std::index_sequence<I...>> {
  static constexpr int kParameters = sizeof...(A), kResults = kResultCount<R>;

  static void invoke([[maybe_unused]] Call &call, Erased erased) {
    auto *function = reinterpret_cast<R (*)(A...)>(erased);
    if constexpr (kResults == 0)
      function(read_argument<Parameter<A>>(call, I)...);
    else
      Results<R>::add(call, function(read_argument<Parameter<A>>(call, I)...));
  }
};

// A function that takes the call reads its own arguments. One that returns nothing may also add its
// own results.
template <class R> struct Invoker<R(Call &)> {
  static constexpr int kParameters = kAnyCount;
  static constexpr int kResults = std::is_void_v<R> ? kAnyCount : kResultCount<R>;

  static void invoke(Call &call, Erased erased) {
    auto *function = reinterpret_cast<R (*)(Call &)>(erased);
    if constexpr (std::is_void_v<R>)
      function(call);
    else
      Results<R>::add(call, function(call));
  }
};

// Stands in for a function of a part that the build left out. `part` returns that part's name.
[[noreturn]] void refuse_left_out(Call &, Erased part);

} // namespace atb

#define ATB_LEFT_OUT(name, part)                                                                   \
  {                                                                                                \
    name, atb::refuse_left_out, reinterpret_cast<atb::Erased>(&(part)), atb::kAnyCount,            \
        atb::kAnyCount, nullptr                                                                    \
  }

#define ATB_KERNEL(name, function)                                                                 \
  {                                                                                                \
    name, atb::Invoker<decltype(function)>::invoke, reinterpret_cast<atb::Erased>(&(function)),    \
        atb::Invoker<decltype(function)>::kParameters, atb::Invoker<decltype(function)>::kResults, \
        nullptr                                                                                    \
  }
