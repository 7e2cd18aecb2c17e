#include "threads.h"

#include "device_threads.h"
#include "exit.h"
#include "warnings.h"

namespace atb {

void Thread::start() noexcept {
  thread_count = -1;
  device = c10::kCPU;
  calls = 0;
  nodes_seen = node_offset = 0;
  autograd = &c10::AutogradState::get_tls_state();
  keys.find();
  watch_for_exit();
  catch_warnings_of_this_thread();
}

void Thread::stop() noexcept {
  forget_claims(claimant);
  give_back_device_permit(*this);
}

} // namespace atb
