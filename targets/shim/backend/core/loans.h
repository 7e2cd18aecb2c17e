// What a host has lent to the shim, as abi.h describes it.
#pragma once

#include <atenbind/abi.h>

#include <list>
#include <memory>
#include <stdexcept>
#include <string>

namespace atb {

// Destroying it puts the token in the queue, which is safe on any thread and under any lock.
class Loan {
public:
  struct Token {
    atb_trampoline lender;
    uint64_t number;
  };

  Loan(atb_trampoline lender, uint64_t token);
  ~Loan();
  Loan(const Loan &) = delete;
  Loan &operator=(const Loan &) = delete;

  atb_trampoline lender() const { return entry_.front().lender; }
  uint64_t token() const { return entry_.front().number; }

private:
  std::list<Token> entry_; // its place in the queue, so that going there needs no memory
  uint64_t number_;        // of the loans before it
};

using SharedLoan = std::shared_ptr<Loan>;

// Carries a callback's own error through libtorch, back to the host.
struct HostError : std::runtime_error {
  HostError(SharedLoan error, const std::string &message)
      : std::runtime_error(message), cause(std::move(error)) {}
  SharedLoan cause;
};

uint64_t count_loans() noexcept;

// The lowest number among the loans that have ended since this was last called, or UINT64_MAX.
uint64_t take_oldest_returned_loan() noexcept;

int64_t take_returned(atb_trampoline lender, uint64_t *tokens, int64_t room) noexcept;

} // namespace atb
