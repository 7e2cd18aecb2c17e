// From C++ exceptions to atb_error.
#pragma once

#include <atenbind/enums.h>

#include <functional>
#include <string>

namespace atb {

// Throws an error of the shim's own.
[[noreturn]] void fail(atb_error_kind kind, const std::string &message);

// Says where the exception that is on its way out came from, unless that has been said already.
void note_error_place(const std::function<std::string()> &describe) noexcept;
// Takes back what has been said, to add to it or to pass it to another thread.
std::string take_error_place() noexcept;

// Describes the exception that is being handled. `lacking` names a backend that the call asked
// for and this libtorch does not have, or is empty.
atb_error *capture_error(const char *function, const std::string &lacking = {}) noexcept;

const char *error_backtrace(const atb_error *error) noexcept;
uint64_t error_cause(const atb_error *error, atb_trampoline lender) noexcept;
void free_error(atb_error *error) noexcept;

} // namespace atb
