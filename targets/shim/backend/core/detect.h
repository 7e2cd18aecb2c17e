// Kernels for what a libtorch may lack. The tables are generated from one release and compiled
// against any, so each entry asks the compiler whether its function exists and has types that
// convert.h knows. If not, the entry is empty.
#pragma once

#include "kernel.h"

namespace atb {

template <class T, class = void> constexpr bool kHasRead = false;
template <class T>
constexpr bool kHasRead<T, decltype(void(read(std::declval<Call &>(), atb_value{}, As<T>{})))> =
    true;

template <class E, class = void> constexpr bool kHasCount = false;
template <class E> constexpr bool kHasCount<E, decltype(void(count_of(As<E>{})))> = true;

template <class T, class = void> constexpr bool kHasWrite = false;
template <class T>
constexpr bool kHasWrite<T, decltype(write(std::declval<Call &>(), std::declval<atb_value &>(),
                                           std::declval<T>()))> = true;

template <class T> constexpr bool kIsReadable = std::is_enum_v<T> ? kHasCount<T> : kHasRead<T>;
template <class T> constexpr bool kIsReadable<Optional<T>> = kIsReadable<T>;

template <class R> constexpr bool kIsWritable = kResultCount<R> == 0 || kHasWrite<R>;
template <class R> constexpr bool kIsWritable<std::vector<R>> = kIsWritable<R>;
template <class... R> constexpr bool kIsWritable<std::tuple<R...>> = (kIsWritable<R> && ...);

template <class Signature> constexpr bool kIsCallable = false;
template <class R, class... A>
constexpr bool kIsCallable<R(A...)> = kIsWritable<R> && (kIsReadable<std::decay_t<A>> && ...);

// `Op` is a struct of at::_ops, which is only declared if this libtorch lacks it.
template <class Op, class = void> struct Detected {
  static constexpr void (*invoke)(Call &, Erased) = nullptr;
  static constexpr Erased function() { return nullptr; }
  static constexpr int kParameters = 0, kResults = 0;
  static constexpr const char *kSchema = nullptr;
};

template <class Op>
struct Detected<Op, std::enable_if_t<kIsCallable<decltype(Op::call)> && sizeof(Op::schema_str[0])>>
    : Invoker<decltype(Op::call)> {
  // Not a constant, which an address that is imported from a DLL cannot be.
  static constexpr auto function() { return &Op::call; }
  static constexpr const char *kSchema = Op::schema_str;
};

// `ask` is a lambda with no captures. It is a kernel if it gives a bool for arguments `A`.
template <class... A, class Lambda> Kernel question(const char *name, [[maybe_unused]] Lambda ask) {
  if constexpr (std::is_invocable_r_v<bool, Lambda, A...>) {
    bool (*function)(A...) = ask;
    return {
        name,   Invoker<bool(A...)>::invoke, reinterpret_cast<Erased>(function), sizeof...(A), 1,
        nullptr};
  } else {
    return {name, nullptr, nullptr, 0, 0, nullptr};
  }
}

} // namespace atb

#define ATB_OPERATOR(name, op)                                                                     \
  {                                                                                                \
    name, atb::Detected<at::_ops::op>::invoke,                                                     \
        reinterpret_cast<atb::Erased>(atb::Detected<at::_ops::op>::function()),                    \
        atb::Detected<at::_ops::op>::kParameters, atb::Detected<at::_ops::op>::kResults,           \
        atb::Detected<at::_ops::op>::kSchema                                                       \
  }

#define ATB_PREDICATE(name, method)                                                                \
  atb::question<const at::Tensor &>(                                                               \
      name, [](const auto &self) -> decltype(self.method()) { return self.method(); })

// The table declares a template of the same name, which returns nothing. libtorch's own function
// is preferred to it.
#define ATB_QUERY(name, function) atb::question<>(name, [] { return at::function(); })
