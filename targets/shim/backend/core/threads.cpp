#include "threads.h"

#include "exit.h"
#include "warnings.h"

namespace atb {

void Thread::start() noexcept {
  thread_count = -1;
  calls = 0;
  nodes_seen = node_offset = 0;
  autograd = &c10::AutogradState::get_tls_state();
  keys = &c10::impl::raw_local_dispatch_key_set;
  watch_for_exit();
  catch_warnings_of_this_thread();
}

void Thread::stop() noexcept {
  forget_claims(claimant);
}

} // namespace atb
