// A function of the host, as something that C++ can call. Its arguments and results travel in
// ordinary calls that the host makes from its trampoline, so they are converted like any others.
#pragma once

#include "kernel.h"
#include "loans.h"

#include <c10/util/FunctionRef.h>

namespace atb {

struct Exchange {
  int argument_count, result_count;
  c10::function_ref<void(Call &)> give_arguments, take_results;
};

// Runs the host's function in `scope`, or in a new one if there is none. Throws its error.
void call_host(const Loan &function, const Optional<atb_scope> &scope, const Exchange &exchange);

// Runs any code of the host's, with its own arithmetic.
void run_host_code(c10::function_ref<void()> code) noexcept;

uint64_t count_ended_callbacks() noexcept;

// The host is shutting down, so any other thread that would call it waits for the end instead.
void stop_callbacks() noexcept;

template <class Signature> class Callback;

// `R` is void or one value that owns its data.
template <class R, class... A> class Callback<R(A...)> {
public:
  Callback(SharedLoan function, atb_scope scope) : function_(std::move(function)), scope_(scope) {}

  R operator()(A... arguments) const { return run({}, std::move(arguments)...); }

  // For a block that is run before the call which took it returns: what it makes outlives it.
  R in_callers_scope(A... arguments) const { return run(scope_, std::move(arguments)...); }

  // For one that makes what a closure keeps, which must outlast any scope.
  R in_no_scope(A... arguments) const { return run(atb_scope{0}, std::move(arguments)...); }

private:
  R run(const Optional<atb_scope> &scope, std::decay_t<A>... arguments) const {
    auto give = [&]([[maybe_unused]] Call &call) {
      (write(call, call.add_result(), std::decay_t<A>(arguments)), ...);
    };
    if constexpr (std::is_void_v<R>) {
      call_host(*function_, scope, {sizeof...(A), 0, give, [](Call &) {}});
    } else {
      R result{};
      auto take = [&](Call &call) { result = read(call, call.argument(0), As<R>{}); };
      call_host(*function_, scope, {sizeof...(A), 1, give, take});
      return result;
    }
  }

  SharedLoan function_;
  atb_scope scope_;
};

template <class Signature>
Callback<Signature> read(Call &call, const atb_value &value, As<Callback<Signature>>) {
  return {call.loan(value, "a function"), call.scope()};
}

inline SharedLoan read(Call &call, const atb_value &value, As<SharedLoan>) {
  return call.loan(value, "a loan");
}

namespace runtime {

void callback_receive(Call &call);
void callback_reply(Call &call);
void callback_fail(const SharedLoan &error, const std::string &message);
void raise_error(int64_t kind, const std::string &message);

} // namespace runtime
} // namespace atb
