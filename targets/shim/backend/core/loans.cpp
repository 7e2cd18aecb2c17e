#include "loans.h"

#include "../locks.h"
#include "attention.h"

#include <utility>

namespace atb {
namespace {

struct Returned {
  std::mutex &lock = new_process_mutex();
  std::list<Loan::Token> tokens;
  uint64_t oldest = UINT64_MAX;
};

std::atomic<uint64_t> loans_made{0};

// Never destroyed: libtorch drops closures while the process exits.
Returned &returned() {
  static auto *queue = new Returned;
  return *queue;
}

} // namespace

Loan::Loan(atb_trampoline lender, uint64_t token)
    : entry_{{lender, token}}, number_(loans_made++) {}

Loan::~Loan() {
  std::lock_guard<std::mutex> guard(returned().lock);
  returned().tokens.splice(returned().tokens.end(), entry_);
  returned().oldest = std::min(returned().oldest, number_);
  set_attention(kLoansReturned, true);
}

uint64_t count_loans() noexcept {
  return loans_made.load();
}

uint64_t take_oldest_returned_loan() noexcept {
  std::lock_guard<std::mutex> guard(returned().lock);
  return std::exchange(returned().oldest, UINT64_MAX);
}

int64_t take_returned(atb_trampoline lender, uint64_t *tokens, int64_t room) noexcept {
  if (!(needs_attention() & kLoansReturned))
    return 0;
  std::lock_guard<std::mutex> guard(returned().lock);
  std::list<Loan::Token> &queue = returned().tokens;
  int64_t count = 0;
  for (auto token = queue.begin(); token != queue.end() && count < room;) {
    if (token->lender != lender) {
      ++token;
      continue;
    }
    tokens[count++] = token->number;
    token = queue.erase(token);
  }
  set_attention(kLoansReturned, !queue.empty());
  return count;
}

} // namespace atb
