// Scopes, as abi.h describes them. A slot records its owner, and a scope lists the handles that
// it was given; it releases those that still name it.
#pragma once

#include <atenbind/abi.h>

#include <cstddef>

namespace atb {

atb_scope open_scope(atb_scope parent) noexcept;
atb_scope close_scope(atb_scope scope) noexcept;
bool keep(atb_scope scope, atb_handle handle) noexcept;
bool unscope(atb_handle handle) noexcept;

// Lists new handles that name `scope` as their owner. If it has closed, they all get no owner
// instead, and this returns false.
bool adopt(atb_scope scope, const atb_handle *handles, size_t count) noexcept;

} // namespace atb
