#include "context.h"

#include "errors.h"

#include <unordered_map>

namespace atb {
namespace {

constexpr c10::DispatchKeySet kTransformKeys({c10::DispatchKey::FuncTorchDynamicLayerFrontMode,
                                              c10::DispatchKey::FuncTorchDynamicLayerBackMode});

bool is_under_transforms() {
  return this_thread().keys.get().included().has_any(kTransformKeys);
}

void switch_transforms(bool on) {
  DispatchKeys::Sets keys = this_thread().keys.get();
  keys.set_included(on ? keys.included() | kTransformKeys : keys.included() - kTransformKeys);
  this_thread().keys.set(keys);
}

struct Numbered {
  Context context;
  Transforms transforms;
};

struct Contexts {
  static Contexts &get() {
    static Contexts &all = *new Contexts;
    return all;
  }

  // The numbers go round. A task may outlive the callback that started it, and must not join a
  // later one, so a number that such a task has used is left out for as long as there are others.
  atb_modes add(Numbered numbered) {
    constexpr size_t kCount = kContextMask >> kContextShift;
    std::lock_guard<std::mutex> lock(mutex);
    if (running.size() >= kCount / 2)
      fail(ATB_KIND_RUNTIME, "too many callbacks are running at once");
    if (outlived_count >= kCount / 2) {
      outlived.clear();
      outlived_count = 0;
    }
    do
      newest = (newest + (atb_modes{1} << kContextShift)) & kContextMask;
    while (!newest || running.count(newest) ||
           (outlived_count && outlived[newest >> kContextShift]));
    running.emplace(newest, std::move(numbered));
    return newest;
  }

  Optional<Numbered> find(atb_modes bits) {
    std::lock_guard<std::mutex> lock(mutex);
    if (auto found = running.find(bits); found != running.end())
      return found->second;
    outlived.resize(size_t{1} << kContextBits);
    outlived_count += !outlived[bits >> kContextShift];
    outlived[bits >> kContextShift] = true;
    return {};
  }

  std::mutex &mutex = new_process_mutex();
  std::unordered_map<atb_modes, Numbered> running;
  std::vector<bool> outlived;
  size_t outlived_count = 0;
  atb_modes newest = 0;
};

atb_modes number_current_context() {
  if (is_under_transforms())
    return Contexts::get().add({current_context(), at::functorch::getCopyOfFuncTorchTLS()});
  return this_thread().context ? Contexts::get().add({current_context(), nullptr}) : 0;
}

} // namespace

Context current_context() {
  return this_thread().context ? *this_thread().context : Context();
}

UnderTransforms::UnderTransforms(const Transforms &transforms)
    : was_under_any_(is_under_transforms()), has_changed_(was_under_any_ || transforms) {
  if (!has_changed_)
    return;
  found_ = std::exchange(at::functorch::functorchTLSAccessor(),
                         transforms ? transforms->deepcopy() : nullptr);
  switch_transforms(transforms != nullptr);
}

UnderTransforms::~UnderTransforms() {
  if (!has_changed_)
    return;
  at::functorch::functorchTLSAccessor() = std::move(found_);
  switch_transforms(was_under_any_);
}

ContextForCallback::ContextForCallback()
    : bits_(number_current_context()), context_(std::exchange(this_thread().context, nullptr)) {}

ContextForCallback::~ContextForCallback() {
  this_thread().context = context_;
  if (!bits_)
    return;
  std::lock_guard<std::mutex> lock(Contexts::get().mutex);
  Contexts::get().running.erase(bits_); // the thread has all that it held, so nothing is freed here
}

ContextOfCall::ContextOfCall(atb_modes modes) {
  if (!(modes & kContextMask))
    return;
  if (Optional<Numbered> found = Contexts::get().find(modes & kContextMask)) {
    context_.emplace(std::move(found->context));
    transforms_.emplace(found->transforms);
  }
}

} // namespace atb
