#include "group.h"
#include "../../functions/sampling.h"

namespace atb::dist {
namespace {

bool mentions(const std::string &message, std::initializer_list<const char *> signs) {
  for (const char *sign : signs)
    if (message.find(sign) != std::string::npos)
      return true;
  return false;
}

} // namespace

std::string seconds_text(Duration duration) {
  return c10::str(std::chrono::duration<double>(duration).count(), " s");
}

std::string current_message() {
  try {
    throw;
  } catch (const c10::Error &error) {
    return error.what_without_backtrace();
  } catch (const std::exception &error) {
    return error.what();
  }
}

std::shared_ptr<Transport> Membership::transport() {
  std::lock_guard lock(mutex_);
  if (!transport_)
    fail(ATB_KIND_RUNTIME, "this process has left the group");
  return transport_;
}

void Membership::leave() {
  std::unique_lock lock(mutex_);
  std::shared_ptr<Transport> last = std::move(transport_);
  lock.unlock(); // closing waits for the work that is under way
}

bool Membership::has_left() {
  std::lock_guard lock(mutex_);
  return !transport_;
}

void Membership::explain_failure() const {
  std::string message = current_message(), meaning;
  if (mentions(message, {"Timed out", "timed out", "timeout"}))
    meaning = "another rank did not answer within " + seconds_text(settings_.timeout) +
              ". It has stalled, or is making other calls than this one";
  else if (mentions(message, {"onnection closed", "onnection reset", "Read error", "Broken pipe",
                              "Socket closed", "writev", "unexpectedly closed"}))
    meaning = "another rank has closed its connection. It has probably failed or been killed";
  else
    throw;
  fail(ATB_KIND_RUNTIME, c10::str("rank ", settings_.rank, ": ", meaning, " (", message, ")"));
}

Operation::Operation(ProcessGroup group, Request request, std::vector<Tensor> results,
                     Finish finish)
    : group_(std::move(group)), transport_(group_->transport()), results_(std::move(results)),
      finish_(std::move(finish)),
      is_from_anyone_(request.kind == Kind::Receive && request.peer < 0) {
  try {
    transfer_ = transport_->start(std::move(request));
  } catch (const std::exception &) {
    group_->explain_failure();
  }
}

void Operation::complete() {
  try {
    try {
      transfer_->wait();
    } catch (const std::exception &) {
      group_->explain_failure();
    }
    source_ = is_from_anyone_ ? transfer_->source() : -1;
    if (finish_)
      finish_();
  } catch (...) {
    failure_ = std::current_exception();
  }
  finish_ = nullptr;
  transfer_.reset();
  transport_.reset();
}

std::vector<Tensor> Operation::wait() {
  std::lock_guard lock(mutex_);
  if (transfer_)
    complete();
  if (failure_)
    std::rethrow_exception(failure_);
  return results_;
}

// One that has failed must not look like a result, so its error comes from here too.
bool Operation::is_completed() {
  std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || (transfer_ && !transfer_->is_completed()))
    return false;
  if (transfer_)
    complete();
  if (failure_)
    std::rethrow_exception(failure_);
  return true;
}

int64_t process_group_rank(const ProcessGroup &self) {
  return self->settings().rank;
}

int64_t process_group_world_size(const ProcessGroup &self) {
  return self->settings().world_size;
}

std::string process_group_backend(const ProcessGroup &self) {
  return self->settings().backend;
}

c10::Device process_group_device(const ProcessGroup &self) {
  return self->settings().device;
}

Tensor process_group_sample_indices(const ProcessGroup &self, int64_t size, int64_t epoch,
                                    bool shuffle, int64_t seed, bool drop_last) {
  if (size < 0)
    fail(ATB_KIND_VALUE, c10::str("size must be at least 0, but is ", size));
  const Settings &own = self->settings();
  return runtime::Sampling{own.rank, own.world_size, seed, shuffle, drop_last}.indices(size, epoch);
}

void process_group_leave(const ProcessGroup &self) {
  self->leave();
}

std::vector<Tensor> work_wait(const Work &self) {
  return self->wait();
}

bool work_is_completed(const Work &self) {
  return self->is_completed();
}

} // namespace atb::dist
