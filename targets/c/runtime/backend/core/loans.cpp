#include "loans.h"

#include "attention.h"

#include <mutex>

namespace atb {
namespace {

struct Returned {
  std::mutex lock;
  std::list<Loan::Token> tokens;
};

// Never destroyed: libtorch drops closures while the process exits.
Returned &returned() {
  static auto *queue = new Returned;
  return *queue;
}

} // namespace

Loan::~Loan() {
  std::lock_guard<std::mutex> guard(returned().lock);
  returned().tokens.splice(returned().tokens.end(), entry_);
  set_attention(kLoansReturned, true);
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
