// A process's membership of a job, and a collective that is under way.
#pragma once

#include "transport.h"

#include <atomic>
#include <mutex>

namespace atb::dist {

class Membership {
public:
  Membership(Settings settings, std::shared_ptr<Transport> transport)
      : settings_(std::move(settings)), transport_(std::move(transport)) {}

  const Settings &settings() const { return settings_; }
  // Throws once the process has left.
  std::shared_ptr<Transport> transport();
  void leave();
  bool has_left();
  // Numbers the data-parallel modules, alike on every rank.
  int64_t count_replica() { return replicas_++; }

  // Throws the exception that is being handled, with what it probably means put first.
  [[noreturn]] void explain_failure() const;

private:
  const Settings settings_;
  std::mutex mutex_;
  std::shared_ptr<Transport> transport_;
  std::atomic<int64_t> replicas_{0};
};

class Operation {
public:
  using Finish = std::function<void()>;

  // `finish` runs once the transfer is over, and puts the data in `results`.
  Operation(ProcessGroup group, Request request, std::vector<Tensor> results, Finish finish = {});

  std::vector<Tensor> wait();
  bool is_completed();
  int source() const { return source_; }

private:
  void complete();

  ProcessGroup group_;
  std::mutex mutex_;
  std::shared_ptr<Transport> transport_; // outlives the transfer
  std::unique_ptr<Transfer> transfer_;   // null once it is over
  std::vector<Tensor> results_;
  Finish finish_;
  std::exception_ptr failure_;
  bool is_from_anyone_;
  int source_ = -1;
};

// collectives.cpp. One comparison of `form` among the ranks stands for those of the calls that
// follow from it, which fail if it does.
Work announce(const ProcessGroup &group, int form);
Work start_announced_sum(const ProcessGroup &group, const Tensor &tensor);
Work start_announced_broadcast(const ProcessGroup &group, const Tensor &tensor);

} // namespace atb::dist
