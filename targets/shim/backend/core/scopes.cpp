#include "scopes.h"

#include "handles.h"
#include "pool.h"

#include <algorithm>

namespace atb {
namespace {

constexpr size_t kLargestKeptList = 4096;

struct alignas(64) Scope : SpinLock {
  uint32_t generation = 0;
  atb_scope id = 0; // zero while closed
  atb_scope parent = 0;
  std::vector<atb_handle> handles;
};

Pool<Scope> scopes;

// Runs `work` on a scope, under its lock, if it is open.
template <class Work> bool with_open(atb_scope id, Work work) {
  Scope *scope = id ? scopes.find(index_of(id)) : nullptr;
  if (!scope)
    return false;
  std::lock_guard<Scope> lock(*scope);
  if (scope->id != id)
    return false;
  work(*scope);
  return true;
}

// A long loop that frees its own tensors must not make its scope's list grow.
[[gnu::cold, gnu::noinline]] void make_room(Scope &scope, size_t count) {
  auto &handles = scope.handles;
  auto gone = [&](atb_handle handle) { return !is_owned_by(handle, scope.id); };
  handles.erase(std::remove_if(handles.begin(), handles.end(), gone), handles.end());
  handles.reserve(std::max<size_t>(64, 2 * (handles.size() + count)));
}

bool change_owner(atb_handle handle, atb_scope from, atb_scope to) noexcept {
  Slot *slot = pin(handle);
  if (!slot)
    return false;
  bool changed =
      from ? slot->owner.compare_exchange_strong(from, to) : slot->owner.exchange(to) != 0;
  unpin(slot);
  return changed;
}

} // namespace

atb_scope open_scope(atb_scope parent) noexcept {
  uint32_t index = 0;
  try {
    scopes.take(&index, 1);
  } catch (const std::bad_alloc &) {
    return 0;
  }
  Scope &scope = scopes.at(index);
  std::lock_guard<Scope> lock(scope);
  scope.parent = parent;
  return scope.id = make_id(++scope.generation, index);
}

atb_scope close_scope(atb_scope id) noexcept {
  if (!with_open(id, [](Scope &scope) { scope.id = 0; }))
    return 0;
  // Nothing else reaches a closed scope's fields. Views and graphs go before what they hold.
  Scope &scope = scopes.at(index_of(id));
  for (auto handle = scope.handles.rbegin(); handle != scope.handles.rend(); ++handle)
    if (is_owned_by(*handle, id))
      release(*handle);
  scope.handles.clear();
  if (scope.handles.capacity() > kLargestKeptList)
    std::vector<atb_handle>().swap(scope.handles);
  atb_scope parent = scope.parent;
  uint32_t index = index_of(id);
  if (scope.generation != UINT32_MAX)
    scopes.give_back(&index, 1);
  return parent;
}

bool adopt(atb_scope id, const atb_handle *handles, size_t count) noexcept {
  try {
    auto list = [&](Scope &scope) {
      if (scope.handles.size() + count > scope.handles.capacity())
        make_room(scope, count);
      for (size_t i = 0; i < count; i++)
        scope.handles.push_back(handles[i]);
    };
    if (with_open(id, list))
      return true;
  } catch (const std::bad_alloc &) { // the caller owns them instead
  }
  for (size_t i = 0; i < count; i++)
    unscope(handles[i]);
  return false;
}

bool keep(atb_scope id, atb_handle handle) noexcept {
  atb_scope parent = 0;
  return with_open(id, [&](Scope &scope) { parent = scope.parent; }) &&
         change_owner(handle, id, parent) && !adopt(parent, &handle, 1);
}

bool unscope(atb_handle handle) noexcept {
  return change_owner(handle, 0, 0);
}

} // namespace atb
