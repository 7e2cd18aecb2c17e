// Works out, from the arguments and the environment, which job this process is to join.
#include "../../functions/functions.h"
#include "group.h"

#include <charconv>
#include <cstdlib>

namespace atb::dist {
namespace {

constexpr int64_t kMostRanks = 1 << 20;
constexpr double kLongestTimeout = 24 * 24 * 3600; // some of c10d counts milliseconds in an int

std::string variable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "";
}

int64_t parse_number(const std::string &text, const std::string &what) {
  int64_t number = 0;
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size())
    fail(ATB_KIND_VALUE, what + " must be a whole number, but is \"" + text + "\"");
  return number;
}

std::string required_variable(const char *name, const char *alternative) {
  std::string value = variable(name);
  if (value.empty())
    fail(ATB_KIND_VALUE,
         c10::str(name, " is not set. Set it, as torchrun does, or pass ", alternative));
  return value;
}

int64_t number_variable(const char *name, int64_t otherwise) {
  return variable(name).empty() ? otherwise : parse_number(variable(name), name);
}

void choose_ranks(Settings &settings, Optional<int64_t> rank, Optional<int64_t> world_size) {
  if (!world_size)
    world_size = parse_number(required_variable("WORLD_SIZE", "world_size"), "WORLD_SIZE");
  else if (*world_size == 1 && !rank)
    rank = 0;
  if (*world_size < 1 || *world_size > kMostRanks)
    fail(ATB_KIND_VALUE,
         c10::str("the world size must be from 1 to ", kMostRanks, ", but is ", *world_size));
  if (!rank)
    rank = *world_size == 1 ? number_variable("RANK", 0)
                            : parse_number(required_variable("RANK", "rank"), "RANK");
  if (*rank < 0 || *rank >= *world_size)
    fail(ATB_KIND_VALUE, c10::str("rank ", *rank, " does not fit a world size of ", *world_size,
                                  ": the ranks are 0 to ", *world_size - 1));
  settings.rank = static_cast<int>(*rank);
  settings.world_size = static_cast<int>(*world_size);
}

void choose_address(Settings &settings, std::string host, const std::string &port) {
  if (host.size() > 2 && host.front() == '[' && host.back() == ']')
    host = host.substr(1, host.size() - 2);
  int64_t number = parse_number(port, "the port");
  if (number < 1 || number > UINT16_MAX)
    fail(ATB_KIND_VALUE, "the port must be from 1 to 65535, but is " + port);
  settings.is_agents_store = variable("TORCHELASTIC_USE_AGENT_STORE") == "True" &&
                             variable("MASTER_ADDR") == host && variable("MASTER_PORT") == port;
  if (settings.is_agents_store)
    settings.attempt = number_variable("TORCHELASTIC_RESTART_COUNT", 0);
  settings.host = std::move(host);
  settings.port = static_cast<uint16_t>(number);
}

void choose_meeting(Settings &settings, const std::string &method) {
  auto after = [&](const std::string &scheme) {
    return method.compare(0, scheme.size(), scheme) == 0 ? method.substr(scheme.size()) : "";
  };
  std::string address = after("tcp://");
  size_t colon = address.rfind(':');
  settings.file = after("file://");
  if (method == "env://") {
    if (settings.world_size == 1)
      return;
    std::string host = required_variable("MASTER_ADDR", "an init_method");
    choose_address(settings, host, required_variable("MASTER_PORT", "an init_method"));
  } else if (colon != std::string::npos && colon > 0) {
    choose_address(settings, address.substr(0, colon), address.substr(colon + 1));
  } else if (settings.file.empty()) {
    fail(ATB_KIND_VALUE,
         "init_method must be env://, tcp://HOST:PORT or file://PATH, but is \"" + method + "\"");
  }
}

c10::Device choose_gpu(const Settings &settings, Optional<c10::Device> device) {
  int64_t count = runtime::device_count(c10::kCUDA);
  if (device && !device->is_cuda())
    fail(ATB_KIND_VALUE, "nccl runs on a CUDA device, not on " + device->str());
  int64_t index = device && device->has_index()
                      ? device->index()
                      : number_variable("LOCAL_RANK", settings.rank % count);
  if (index < 0 || index >= count)
    fail(ATB_KIND_VALUE,
         c10::str("this rank is to use GPU ", index, ", but the machine has ", count));
  return {c10::kCUDA, static_cast<c10::DeviceIndex>(index)};
}

} // namespace

bool is_backend_available(const std::string &backend) {
  if (backend != "gloo" && backend != "nccl")
    fail(ATB_KIND_VALUE, "backend must be gloo or nccl, but is \"" + backend + "\"");
  return backend == "gloo" ? has_gloo()
                           : why_no_nccl().empty() && runtime::device_count(c10::kCUDA) > 0;
}

ProcessGroup init_process_group(const std::string &backend, const std::string &init_method,
                                Optional<int64_t> rank, Optional<int64_t> world_size,
                                double timeout, const Optional<std::string> &network_interface,
                                Optional<c10::Device> device) {
  if (!is_backend_available(backend))
    fail(ATB_KIND_MISSING_BACKEND, backend == "gloo" ? "this libtorch (" TORCH_VERSION
                                                       ") was built without gloo"
                                   : why_no_nccl().empty() ? "nccl needs a GPU, and there is none"
                                                           : why_no_nccl());
  if (!(timeout >= 0.001 && timeout <= kLongestTimeout))
    fail(ATB_KIND_VALUE,
         c10::str("timeout must be from a millisecond to 24 days, but is ", timeout, " s"));
  Settings settings;
  settings.backend = backend;
  settings.timeout = std::chrono::round<Duration>(std::chrono::duration<double>(timeout));
  settings.network_interface = network_interface.value_or(variable("GLOO_SOCKET_IFNAME"));
  choose_ranks(settings, rank, world_size);
  choose_meeting(settings, init_method);
  settings.device = backend == "nccl" ? choose_gpu(settings, device) : device.value_or(c10::kCPU);
  if (backend == "nccl")
    runtime::set_device(settings.device);
  return std::make_shared<Membership>(settings, connect(settings));
}

} // namespace atb::dist
