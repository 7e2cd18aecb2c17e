// All that the rest of the part needs of c10d. Only the files in c10d/ include its headers, so the
// part still builds on a libtorch that has none.
#pragma once

#include "dist.h"

#include <chrono>
#include <functional>

namespace atb::dist {

using Duration = std::chrono::milliseconds;
using Clock = std::chrono::steady_clock;

struct Settings {
  std::string backend;
  int rank = 0, world_size = 1;
  Duration timeout{};
  c10::Device device = c10::kCPU;
  std::string network_interface;

  // Where the ranks meet: at a host, in a file, or, for a group of one, nowhere.
  std::string host, file;
  uint16_t port = 0;
  bool is_agents_store = false; // torchrun serves it, in place of rank 0
  int64_t attempt = 0;          // how often torchrun has restarted the job
};

enum class Kind : uint8_t {
  AllReduce,
  Broadcast,
  Reduce,
  AllGather,
  Gather,
  Scatter,
  ReduceScatter,
  AllToAll,
  Barrier,
  Announcement, // is only compared
  Send,
  Receive,
};

// The tensors are contiguous, real and checked, and the operation is never Average.
struct Request {
  explicit Request(Kind what) : kind(what) {}

  Kind kind;
  Tensor tensor;
  std::vector<Tensor> others; // one for each rank, or the output of AllToAll
  ReduceOp op = ReduceOp::Sum;
  int peer = -1, tag = 0;
  bool is_announced = false; // so the ranks need not compare it
  std::vector<int64_t> output_splits, input_splits;
};

class Transfer {
public:
  virtual ~Transfer() = default;
  // Only once.
  virtual void wait() = 0;
  virtual bool is_completed() = 0;
  virtual int source() = 0;
};

class Transport {
public:
  virtual ~Transport() = default;
  virtual std::unique_ptr<Transfer> start(Request request) = 0;
  // Returns the text of the rank that first offered one under this name.
  virtual std::string first_offer(const std::string &name, const std::string &text) = 0;
};

bool has_gloo();
std::string why_no_nccl(); // empty if there is one
std::shared_ptr<Transport> connect(const Settings &settings);

// Such as "2.5 s".
std::string seconds_text(Duration duration);
// The message of the exception that is being handled, without libtorch's backtrace.
std::string current_message();

} // namespace atb::dist
