// Hooks on a tensor's gradient. libtorch's own list may not change while backward runs, and never
// shrinks. So it gets one hook for each tensor, which runs a list of ours.
#include "../locks.h"
#include "custom_gradients.h"

#include <map>

namespace atb {

// An operator that writes to a tensor gives it a new node, and leaves its hooks on the old one.
using HookPlace = std::pair<const c10::TensorImpl *, const void *>;

struct HookList;

struct HookLists {
  std::mutex &mutex = new_process_mutex(); // guards each list as well
  std::map<HookPlace, std::weak_ptr<HookList>> by_place;
  uint64_t hooks_added = 0;

  static HookLists &get() {
    static HookLists &all = *new HookLists;
    return all;
  }
};

struct HookList {
  HookList(const at::Tensor &hooked, HookPlace its_place)
      : tensor(hooked.getIntrusivePtr()), place(std::move(its_place)) {}

  ~HookList() {
    HookLists &all = HookLists::get();
    std::lock_guard<std::mutex> guard(all.mutex);
    if (auto found = all.by_place.find(place);
        found != all.by_place.end() && found->second.expired())
      all.by_place.erase(found);
  }

  // A hook that is removed meanwhile is not run, and nor is one that is added.
  at::Tensor run(at::Tensor gradient) {
    std::unique_lock<std::mutex> lock(HookLists::get().mutex);
    uint64_t end = HookLists::get().hooks_added;
    for (auto next = hooks.begin(); next != hooks.end() && next->first < end;) {
      uint64_t number = next->first;
      {
        runtime::GradientHook hook = next->second;
        lock.unlock();
        gradient = hook(gradient).value_or(gradient);
      }
      lock.lock();
      next = hooks.upper_bound(number);
    }
    return gradient;
  }

  // This keeps the tensor's address from being used again.
  c10::weak_intrusive_ptr<c10::TensorImpl, c10::UndefinedTensorImpl> tensor;
  HookPlace place;
  std::map<uint64_t, runtime::GradientHook> hooks; // in the order of their adding
};

namespace {

std::shared_ptr<HookList> find_hook_list(HookPlace place) {
  HookLists &all = HookLists::get();
  std::lock_guard<std::mutex> guard(all.mutex);
  auto found = all.by_place.find(place);
  return found == all.by_place.end() ? nullptr : found->second.lock();
}

std::shared_ptr<HookList> hook_list_of(const at::Tensor &tensor) {
  HookPlace place{tensor.unsafeGetTensorImpl(), tensor.grad_fn().get()};
  if (auto list = find_hook_list(place))
    return list;
  WriteClaim alone(ClaimKeys().add_gradient(tensor).add(place.second));
  if (auto list = find_hook_list(place))
    return list;
  auto list = std::make_shared<HookList>(tensor, place);
  tensor.register_hook([list](const at::Tensor &gradient) {
    return gradient.defined() ? list->run(gradient) : gradient;
  });
  std::lock_guard<std::mutex> guard(HookLists::get().mutex);
  HookLists::get().by_place[place] = list;
  return list;
}

} // namespace

namespace runtime {

Hook register_hook(const Tensor &self, const GradientHook &hook) {
  if (!self.requires_grad())
    fail(ATB_KIND_VALUE, "a tensor that does not require a gradient cannot have a hook");
  std::shared_ptr<HookList> list = hook_list_of(self);
  HookLists &all = HookLists::get();
  std::lock_guard<std::mutex> guard(all.mutex);
  list->hooks.emplace(all.hooks_added, hook);
  auto remove = [weak = std::weak_ptr<HookList>(list), number = all.hooks_added++] {
    if (std::shared_ptr<HookList> alive = weak.lock()) {
      std::lock_guard<std::mutex> held(HookLists::get().mutex);
      alive->hooks.erase(number);
    }
  };
  return std::make_shared<HookState>(HookState{remove});
}

void hook_remove(const Hook &self) {
  self->remove();
}

} // namespace runtime
} // namespace atb
