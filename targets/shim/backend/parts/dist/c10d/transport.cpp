// Hands requests to a c10d backend.
#include "../signatures.h"
#include "backends.h"
#include "lane.h"
#include "sockets.h"

#include <c10/core/StreamGuard.h>
#include <c10/util/ScopeExit.h>

#include <mutex>
#include <set>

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
  case Kind::Announcement:
    return {};
  case Kind::Barrier:
    break;
  }
  c10d::BarrierOptions options;
  if (settings.backend == "nccl")
    options.device_ids = {settings.device.index()};
  return backend.barrier(options);
}

// What a transfer shares with the job that a lane runs for it.
struct Progress {
  Started work; // to be waited for, once the job has ended
  int source = -1;
};

class Flight : public Transfer {
public:
  // A job that has no timeout of its own gets `timeout`.
  Flight(std::shared_ptr<Progress> progress, std::shared_future<void> job = {},
         Optional<Duration> timeout = {})
      : progress_(std::move(progress)), job_(std::move(job)), timeout_(timeout) {}

  void wait() override {
    if (timeout_ && job_.wait_for(*timeout_) != std::future_status::ready)
      throw std::runtime_error("Timed out waiting for a send or a receive");
    if (job_.valid())
      job_.get();
    if (progress_->work)
      progress_->work->wait();
  }

  bool is_completed() override {
    return (!job_.valid() || job_.wait_for(Duration(0)) == std::future_status::ready) &&
           (!progress_->work || progress_->work->isCompleted());
  }

  int source() override {
    return progress_->work ? progress_->work->sourceRank() : progress_->source;
  }

private:
  std::shared_ptr<Progress> progress_;
  std::shared_future<void> job_;
  Optional<Duration> timeout_;
};

class Connection : public Transport {
public:
  Connection(const Settings &settings, Clock::time_point deadline)
      : settings_(settings), meeting_(meet(settings, deadline)),
        backend_((is_gloo() ? new_gloo : new_nccl)(settings, meeting_)),
        compares_(is_gloo() && settings.world_size > 1 && all_ranks_compare(settings, meeting_)) {}

  ~Connection() override {
    std::lock_guard lock(mutex_);
    is_closing_ = true;
    for (c10d::Work *work : messages_)
      work->abort();
  }

  std::unique_ptr<Transfer> start(Request request) override {
    if (is_gloo() && (request.kind == Kind::Send || request.kind == Kind::Receive))
      return start_message(std::move(request));
    auto progress = std::make_shared<Progress>();
    if (!compares_) {
      progress->work = post(request);
      return std::make_unique<Flight>(progress);
    }
    Optional<c10::Stream> stream;
    if (const Tensor &data = request.tensor; data.defined() && !data.is_cpu())
      stream = c10::impl::getDeviceGuardImpl(data.device().type())->getStream(data.device());
    auto job = [this, progress, stream, given = std::move(request)]() mutable {
      Request own = std::move(given); // the future would keep it
      compare(own);
      c10::OptionalStreamGuard as_the_caller(stream);
      progress->work = post(own);
    };
    return std::make_unique<Flight>(progress, lanes_.add(kCollectives, std::move(job)));
  }

  std::string first_offer(const std::string &name, const std::string &text) override {
    auto first = std::make_shared<std::string>();
    run_until(settings_, Clock::now() + settings_.timeout,
              [first, name, text, store = meeting_.ours] {
                *first = store->compareSet(name, std::string(), text);
              });
    return *first;
  }

private:
  static constexpr int64_t kCollectives = -1;

  bool is_gloo() const { return settings_.backend == "gloo"; }

  Started post(Request &request) {
    std::lock_guard lock(mutex_);
    return dispatch(*backend_, settings_, request);
  }

  // On the lane of the collectives.
  void compare(const Request &request) {
    if (request.is_announced)
      return last_comparison_ ? std::rethrow_exception(last_comparison_) : void();
    Request exchange(Kind::AllGather);
    exchange.tensor = signature_of(request, settings_.rank);
    for (int rank = 0; rank < settings_.world_size; rank++)
      exchange.others.push_back(exchange.tensor.clone());
    try {
      last_comparison_ = nullptr;
      post(exchange)->wait();
      compare_signatures(exchange.others);
    } catch (const std::exception &) {
      last_comparison_ = std::current_exception();
      throw;
    }
  }

  // A message's signature goes ahead of it, under a tag that a program is unlikely to use as well.
  Request heading_of(const Request &message) const {
    Request heading = message;
    heading.tensor = signature_of(message, settings_.rank);
    heading.tag ^= 1 << 30;
    return heading;
  }

  // Gloo tells that a message has arrived only to a thread that waits for it, and cuts it off if
  // its Work goes. So a lane waits for each, until the connection closes. Returns the sender's
  // rank.
  int see_through(const Started &work, const Request &message) {
    constexpr std::chrono::hours kForEver{24 * 24};
    std::unique_lock lock(mutex_);
    if (is_closing_)
      throw std::runtime_error("this process has left the group");
    messages_.insert(work.get());
    lock.unlock();
    auto forget = c10::make_scope_exit([&] {
      lock.lock();
      messages_.erase(work.get());
    });
    if (!work->wait(kForEver))
      throw std::runtime_error("this process has left the group");
    return message.peer < 0 ? work->sourceRank() : message.peer;
  }

  int receive_compared(Request message) {
    Request heading = heading_of(message);
    Tensor expected = heading.tensor.clone();
    message.peer = see_through(post(heading), heading);
    Optional<Tensor> other_room = room_if_different(heading.tensor, expected);
    message.tensor = other_room.value_or(message.tensor);
    see_through(post(message), message);
    if (other_room)
      refuse_message(message.peer, heading.tensor, expected);
    return message.peer;
  }

  // Messages between two ranks keep their order if they have one tag, so those share a lane.
  std::unique_ptr<Transfer> start_message(Request message) {
    bool is_receive = message.kind == Kind::Receive;
    int64_t lane = (int64_t{message.peer} + 1) << 32 | int64_t{message.tag} << 1 | is_receive;
    system::NoBrokenPipe guard; // Gloo writes on this thread
    std::lock_guard in_order(message_mutex_);
    std::vector<Started> posted;
    if (Request heading = heading_of(message); compares_ && !is_receive)
      posted.push_back(post(heading));
    if (!compares_ || !is_receive)
      posted.push_back(post(message));
    auto progress = std::make_shared<Progress>();
    auto job = [this, progress, posted, given = std::move(message)]() mutable {
      Request own = std::move(given); // the future would keep these
      if (posted.empty())
        progress->source = receive_compared(own);
      for (const Started &work : std::exchange(posted, {}))
        progress->source = see_through(work, own);
    };
    return std::make_unique<Flight>(progress, lanes_.add(lane, std::move(job)), settings_.timeout);
  }

  Settings settings_;
  Meeting meeting_;
  Backend backend_;
  bool compares_;
  std::exception_ptr last_comparison_;
  std::mutex message_mutex_;
  std::mutex mutex_;                // a backend numbers its collectives without one
  std::set<c10d::Work *> messages_; // that the lanes are waiting for
  bool is_closing_ = false;
  Lanes lanes_; // last, so that its jobs end before the rest goes
};

} // namespace

std::shared_ptr<Transport> connect(const Settings &settings) {
  Clock::time_point deadline = Clock::now() + settings.timeout;
  auto made = std::make_shared<std::shared_ptr<Transport>>();
  system::start_network();
  system::OpenSockets before = system::list_inheritable_sockets();
  run_until(settings, deadline, [made, settings, deadline] {
    *made = std::make_shared<Connection>(settings, deadline);
  });
  static std::mutex &mutex = new_process_mutex();
  std::lock_guard lock(mutex);
  system::keep_new_sockets_from_children(before);
  return *made;
}

} // namespace atb::dist
