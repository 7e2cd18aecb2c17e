// What a release that does not exist yet may do to an operator's C++ declaration. None of it may
// fail the build: the operator then has no kernel, and goes through the dispatcher.
#include "../../targets/shim/backend/core/detect.h"

namespace future {

struct Novel {};
enum class NovelEnum { Member };

template <class Signature> struct Declared;
template <class R, class... A> struct Declared<R(A...)> {
  static constexpr const char *schema_str = "";
  static R call(A...);
};

template <class Op> constexpr bool kHasKernel = atb::Detected<Op>::kSchema != nullptr;

struct Removed;
struct Overloaded : Declared<void()> {
  static void call(bool), call(double);
};
struct WithoutSchema {
  static void call();
};

static_assert(kHasKernel<Declared<at::Tensor(const at::Tensor &, std::optional<at::ScalarType>)>>);
static_assert(!kHasKernel<Removed> && !kHasKernel<Overloaded> && !kHasKernel<WithoutSchema>);
static_assert(!kHasKernel<Declared<void(const Novel &)>>);
static_assert(!kHasKernel<Declared<void(std::optional<Novel>)>>);
static_assert(!kHasKernel<Declared<void(at::ArrayRef<Novel>)>>);
static_assert(!kHasKernel<Declared<void(NovelEnum)>>);
static_assert(!kHasKernel<Declared<Novel()>>);
static_assert(!kHasKernel<Declared<std::tuple<at::Tensor, std::vector<Novel>>()>>);

} // namespace future
