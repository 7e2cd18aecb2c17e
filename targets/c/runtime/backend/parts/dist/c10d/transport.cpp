// Hands requests to a c10d backend.
#include "backends.h"
#include "sockets.h"

#include <list>
#include <mutex>

namespace atb::dist {
namespace {

using Started = c10::intrusive_ptr<c10d::Work>;

c10d::ReduceOp to_c10d(ReduceOp op) {
  using Theirs = c10d::ReduceOp;
  constexpr Theirs::RedOpType kOps[] = {Theirs::SUM, Theirs::AVG,  Theirs::PRODUCT, Theirs::MIN,
                                        Theirs::MAX, Theirs::BAND, Theirs::BOR,     Theirs::BXOR};
  return kOps[static_cast<size_t>(op)];
}

template <class Options> Options reducing(const Request &request) {
  Options options;
  options.reduceOp = to_c10d(request.op);
  return options;
}

template <class Options> Options rooted(const Request &request, Options options = {}) {
  options.rootRank = request.peer;
  return options;
}

Started dispatch(c10d::Backend &backend, const Settings &settings, Request &request) {
  std::vector<Tensor> one{request.tensor};
  std::vector<std::vector<Tensor>> many;
  if (!request.others.empty())
    many.push_back(request.others);
  switch (request.kind) {
  case Kind::AllReduce:
    return backend.allreduce(one, reducing<c10d::AllreduceOptions>(request));
  case Kind::Broadcast:
    return backend.broadcast(one, rooted<c10d::BroadcastOptions>(request));
  case Kind::Reduce:
    return backend.reduce(one, rooted(request, reducing<c10d::ReduceOptions>(request)));
  case Kind::AllGather:
    return backend.allgather(many, one);
  case Kind::Gather:
    return backend.gather(many, one, rooted<c10d::GatherOptions>(request));
  case Kind::Scatter:
    return backend.scatter(one, many, rooted<c10d::ScatterOptions>(request));
  case Kind::ReduceScatter:
    return backend.reduce_scatter(one, many, reducing<c10d::ReduceScatterOptions>(request));
  case Kind::AllToAll:
    return backend.alltoall_base(request.others[0], request.tensor, request.output_splits,
                                 request.input_splits);
  case Kind::Send:
    return backend.send(one, request.peer, request.tag);
  case Kind::Receive:
    return request.peer < 0 ? backend.recvAnysource(one, request.tag)
                            : backend.recv(one, request.peer, request.tag);
  case Kind::Barrier:
    break;
  }
  c10d::BarrierOptions options;
  if (settings.backend == "nccl")
    options.device_ids = {settings.device.index()};
  return backend.barrier(options);
}

class Connection : public Transport {
public:
  Connection(const Settings &settings, Clock::time_point deadline)
      : settings_(settings), meeting_(meet(settings, deadline)),
        backend_((settings.backend == "nccl" ? new_nccl : new_gloo)(settings, meeting_)) {}

  std::unique_ptr<Transfer> start(Request request) override;

  std::string first_offer(const std::string &name, const std::string &text) override {
    auto first = std::make_shared<std::string>();
    run_until(settings_, Clock::now() + settings_.timeout,
              [first, name, text, store = meeting_.ours] {
                *first = store->compareSet(name, std::string(), text);
              });
    return *first;
  }

private:
  class Flight;

  Settings settings_;
  Meeting meeting_;
  Backend backend_;
  std::mutex mutex_; // a backend numbers its collectives without one

  // Gloo's send or receive is cut off if its Work goes, and the peer's next call then fails. So one
  // that is never waited for stays until the end.
  std::list<Started> unawaited_;
};

class Connection::Flight : public Transfer {
public:
  Flight(Connection &connection, Started work, bool is_direct)
      : connection_(connection), work_(std::move(work)), is_direct_(is_direct) {}

  ~Flight() override {
    if (!is_direct_ || was_awaited_)
      return;
    std::lock_guard lock(connection_.mutex_);
    connection_.unawaited_.push_back(std::move(work_));
  }

  void wait() override {
    was_awaited_ = true;
    work_->wait();
  }

  bool is_completed() override { return work_->isCompleted(); }
  int source() override { return work_->sourceRank(); }

private:
  Connection &connection_;
  Started work_;
  bool is_direct_, was_awaited_ = false;
};

// Gloo starts a send or a receive on the caller's thread, and all else on its own.
std::unique_ptr<Transfer> Connection::start(Request request) {
  bool is_direct =
      settings_.backend == "gloo" && (request.kind == Kind::Send || request.kind == Kind::Receive);
  Optional<NoBrokenPipe> guard;
  if (is_direct)
    guard.emplace();
  std::lock_guard lock(mutex_);
  return std::make_unique<Flight>(*this, dispatch(*backend_, settings_, request), is_direct);
}

} // namespace

std::shared_ptr<Transport> connect(const Settings &settings) {
  Clock::time_point deadline = Clock::now() + settings.timeout;
  auto made = std::make_shared<std::shared_ptr<Transport>>();
  run_until(settings, deadline, [made, settings, deadline] {
    *made = std::make_shared<Connection>(settings, deadline);
  });
  return *made;
}

} // namespace atb::dist
