// A thread's sets of dispatch keys, which every call looks at.
#pragma once

#include <c10/core/impl/LocalDispatchKeySet.h>

namespace atb {

#ifdef _WIN32 // where libtorch cannot export its thread-local variable
struct DispatchKeys {
  using Sets = c10::impl::PODLocalDispatchKeySet;

  void find() {}
  void set(Sets sets) const { c10::impl::_force_tls_local_dispatch_key_set(sets); }

  Sets get() const {
    c10::impl::LocalDispatchKeySet found = c10::impl::tls_local_dispatch_key_set();
    Sets sets{};
    sets.set_included(found.included_);
    sets.set_excluded(found.excluded_);
    return sets;
  }
};
#else
class DispatchKeys {
public:
  using Sets = c10::impl::PODLocalDispatchKeySet;

  void find() { own_ = &c10::impl::raw_local_dispatch_key_set; }
  void set(Sets sets) const { *own_ = sets; }
  Sets get() const { return *own_; }

private:
  Sets *own_ = nullptr;
};
#endif

} // namespace atb
