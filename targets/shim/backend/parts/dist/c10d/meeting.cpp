#include "meeting.h"

#include "../../../core/exit.h"
#include "sockets.h"

#include <torch/csrc/distributed/c10d/FileStore.hpp>
#include <torch/csrc/distributed/c10d/HashStore.hpp>
#include <torch/csrc/distributed/c10d/PrefixStore.hpp>
#include <torch/csrc/distributed/c10d/TCPStore.hpp>

#include <atomic>
#include <filesystem>
#include <future>
#include <random>
#include <thread>

namespace atb::dist {
namespace {

using Keys = std::vector<std::string>;

// How long after its deadline a step may take to say why it failed.
constexpr Duration kGrace{1000};

constexpr char kComparingRanks[] = "ranks that compare signatures";

SharedStore under(const std::string &prefix, const SharedStore &store) {
  return c10::make_intrusive<c10d::PrefixStore>(prefix, store);
}

// Returns false at the deadline.
bool poll_until(Clock::time_point deadline, c10::function_ref<bool()> is_done) {
  for (Duration pause{1}; !is_done(); pause = std::min(2 * pause, Duration(100))) {
    if (Clock::now() >= deadline)
      return false;
    std::this_thread::sleep_for(pause);
  }
  return true;
}

bool is_server(const Settings &settings) {
  return settings.rank == 0 && !settings.host.empty() && !settings.is_agents_store;
}

// Any rank that finds the job wrong says why under "refusal". The store ends with rank 0, which
// therefore gives the others a moment to read it.
[[noreturn]] void refuse_job(const Settings &settings, c10d::Store &ours, const std::string &why) {
  std::string first = ours.compareSet("refusal", std::string(), why);
  ours.add("refused", 1);
  if (is_server(settings))
    poll_until(Clock::now() + kGrace / 2,
               [&] { return ours.add("refused", 0) >= settings.world_size; });
  fail(ATB_KIND_RUNTIME, first);
}

// What a backend waits on. It stops waiting if a rank refuses the job, and says who is missing.
class WatchfulStore : public c10d::PrefixStore {
public:
  WatchfulStore(const std::string &prefix, const SharedStore &store, SharedStore ours,
                Settings settings)
      : PrefixStore(prefix, store), ours_(std::move(ours)), settings_(std::move(settings)) {}

  std::vector<uint8_t> get(const std::string &key) override {
    wait({key});
    return PrefixStore::get(key);
  }

  std::vector<std::vector<uint8_t>> multiGet(const Keys &keys) override {
    wait(keys);
    return PrefixStore::multiGet(keys);
  }

  void wait(const Keys &keys, const Duration &) override { wait(keys); }

  void wait(const Keys &keys) override {
    bool has_come = poll_until(std::min(deadline_, Clock::now() + settings_.timeout), [&] {
      if (check(keys))
        return true;
      if (ours_->check({"refusal"}))
        refuse(ours_->get_to_str("refusal"));
      return false;
    });
    if (!has_come)
      refuse(describe_absence());
  }

  void set_deadline(Clock::time_point deadline) { deadline_ = deadline; }

  const std::string &refusal() const { return refusal_; }

private:
  [[noreturn]] void refuse(const std::string &why) {
    refuse_job(settings_, *ours_, refusal_ = why);
  }

  // A rank in Python does not sign in.
  std::string describe_absence() {
    constexpr int kMostNamed = 8;
    std::string absent;
    for (int rank = 0, named = 0; rank < settings_.world_size && named < kMostNamed; rank++)
      if (!ours_->check({c10::str("rank ", rank)}))
        absent += c10::str(named++ ? ", " : ". Nothing was heard from rank ", rank);
    return c10::str("not all of the ", settings_.world_size, " ranks joined within ",
                    seconds_text(settings_.timeout), absent,
                    ". Is the world size right, and do all use libtorch " TORCH_VERSION "?");
  }

  SharedStore ours_;
  Settings settings_;
  Clock::time_point deadline_ = Clock::time_point::max();
  std::string refusal_;
};

SharedStore open_tcp_store(const Settings &settings, Clock::time_point deadline,
                           std::string &address) {
  c10d::TCPStoreOptions options;
  options.port = settings.port;
  options.isServer = is_server(settings);
  options.numWorkers = settings.world_size;
  options.waitWorkers = !options.isServer; // a client counts itself in, as a Python server expects
  options.timeout = settings.timeout;
  options.useLibUV = false; // in some releases that server cannot take over a socket
  Socket socket = options.isServer ? listen_for_ranks(settings) : reach_store(settings, deadline);
  address = socket.own_address();
  std::string server = options.isServer ? address : socket.peer_address();
  if (options.isServer)
    options.masterListenFd = socket.release();
  return c10::make_intrusive<c10d::TCPStore>(server, options);
}

SharedStore open_store(const Settings &settings, Clock::time_point deadline, std::string &address) {
  if (!settings.host.empty())
    return open_tcp_store(settings, deadline, address);
  if (settings.file.empty()) {
    address = "127.0.0.1";
#ifdef _WIN32 // which has no HashStore, and a temporary folder for each user
    auto file =
        std::filesystem::temp_directory_path() / c10::str("atenbind-", std::random_device()());
    return c10::make_intrusive<c10d::FileStore>(file.string(), 1);
#else
    return c10::make_intrusive<c10d::HashStore>();
#endif
  }
  // FileStore would go on trying a missing folder for its own five minutes.
  if (FILE *file = fopen(settings.file.c_str(), "a"))
    fclose(file);
  else
    fail(ATB_KIND_RUNTIME, "cannot write the store " + settings.file + ": " + strerror(errno));
  SharedStore store = c10::make_intrusive<c10d::FileStore>(settings.file, settings.world_size);
  store->setTimeout(settings.timeout);
  return store;
}

void sign_in(const Settings &settings, c10d::Store &ours) {
  std::string name = c10::str("rank ", settings.rank);
  std::pair<const char *, std::string> facts[] = {
      {"the release of libtorch", TORCH_VERSION},
      {"the world size", std::to_string(settings.world_size)},
      {"the backend", settings.backend}};
  for (const auto &[fact, value] : facts) {
    std::string first = ours.compareSet(fact, std::string(), c10::str(value, " on ", name));
    if (first.compare(0, first.rfind(" on "), value) != 0)
      refuse_job(settings, ours,
                 c10::str("the ranks differ in ", fact, ": ", first, ", ", value, " on ", name));
  }
  ours.add(kComparingRanks, 1);
  if (ours.add(name, 1) != 1)
    refuse_job(settings, ours,
               "two processes have joined as " + name +
                   (settings.file.empty()
                        ? ""
                        : ". If an earlier job left " + settings.file + ", delete it"));
}

std::string place_of_store(const Settings &settings) {
  return settings.host.empty() ? settings.file : store_address(settings);
}

} // namespace

Meeting meet(const Settings &settings, Clock::time_point deadline) {
  Meeting meeting;
  SharedStore store = open_store(settings, deadline, meeting.address);

  // torchrun's store outlives a group, and may outlive an attempt, whose addresses are then stale.
  static std::atomic<int> groups_under_agent{0};
  int number = settings.is_agents_store ? groups_under_agent++ : 0;
  auto own_prefix = [&](int64_t attempt) { return c10::str("atenbind/", attempt, "/", number); };
  meeting.ours = under(own_prefix(settings.attempt), store);
  bool is_stale = false;
  for (int64_t attempt = settings.attempt - 1; attempt >= 0 && !is_stale; attempt--)
    is_stale = under(own_prefix(attempt), store)->check({"the backend"});
  if (settings.is_agents_store && (is_stale || !ATB_LIBTORCH_AT_LEAST(2, 6)))
    store = under(c10::str("/worker/attempt_", settings.attempt), store);

  sign_in(settings, *meeting.ours);
  auto watchful = c10::make_intrusive<WatchfulStore>(
      settings.backend == "nccl" ? "cuda/" : "cpu/",
      under(c10::str(number, "/"), under("default_pg", store)), meeting.ours, settings);
  if (settings.backend == "gloo") // nccl goes on using the store long after this
    watchful->set_deadline(deadline);
  meeting.backends = std::move(watchful);
  return meeting;
}

// The store ends with rank 0, which may have nothing more to do. So it waits for the others to
// look.
bool all_ranks_compare(const Settings &settings, const Meeting &meeting) {
  c10d::Store &ours = *meeting.ours;
  int64_t comparing = ours.add(kComparingRanks, 0);
  auto count_lookers = [&](int64_t more) { return ours.add("ranks that have looked", more); };
  if (count_lookers(1) < comparing && is_server(settings))
    poll_until(Clock::now() + kGrace, [&] { return count_lookers(0) >= comparing; });
  return comparing == settings.world_size;
}

std::string refusal_of(const Meeting &meeting) {
  return static_cast<const WatchfulStore &>(*meeting.backends).refusal();
}

void run_until(const Settings &settings, Clock::time_point deadline, std::function<void()> work) {
  std::packaged_task<void()> task([work = std::move(work)] {
    Optional<Inside>
        inside; // where exit() can leave libtorch whole for a thread that was left behind
    if (system::kExit == system::Exit::kTellsStatus)
      inside.emplace(this_thread());
    system::NoBrokenPipe guard;
    work();
  });
  std::future<void> outcome = task.get_future();
  std::thread thread(std::move(task));
  std::string silence = c10::str("rank ", settings.rank, " got no answer from the store at ",
                                 place_of_store(settings));
  const char *causes = ". Rank 0 has ended or stalled, it is on another release of libtorch than "
                       "this (" TORCH_VERSION "), or another program has the port";
  if (outcome.wait_until(deadline + kGrace) != std::future_status::ready) {
    thread.detach();
    fail(ATB_KIND_RUNTIME, silence + " within " + seconds_text(settings.timeout) + causes);
  }
  thread.join();
  try {
    outcome.get();
  } catch (const c10::Error &) {
    fail(ATB_KIND_RUNTIME, silence + causes + " (" + current_message() + ")");
  } catch (const std::system_error &) { // what the older stores throw
    fail(ATB_KIND_RUNTIME, silence + causes + " (" + current_message() + ")");
  }
}

} // namespace atb::dist
