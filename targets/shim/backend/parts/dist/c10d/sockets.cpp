#include "sockets.h"

#include <algorithm>
#include <cstring>
#include <thread>

namespace atb::dist {
namespace {

struct Address {
  sockaddr_storage storage;
  socklen_t length;

  sockaddr *pointer() { return reinterpret_cast<sockaddr *>(&storage); }
};

// IPv4 comes first. Gloo needs one family on all ranks, and that is the one a Python rank picks.
std::vector<Address> resolve(const Settings &settings, std::string &problem) {
  addrinfo hints{}, *found = nullptr;
  hints.ai_socktype = SOCK_STREAM;
  std::vector<Address> addresses;
  if (int error = getaddrinfo(settings.host.c_str(), std::to_string(settings.port).c_str(), &hints,
                              &found)) {
    problem = gai_strerror(error);
    return addresses;
  }
  std::unique_ptr<addrinfo, void (*)(addrinfo *)> owner(found, freeaddrinfo);
  for (; found; found = found->ai_next) {
    addresses.push_back({{}, static_cast<socklen_t>(found->ai_addrlen)});
    memcpy(&addresses.back().storage, found->ai_addr, found->ai_addrlen);
  }
  std::stable_partition(addresses.begin(), addresses.end(),
                        [](const Address &each) { return each.storage.ss_family == AF_INET; });
  return addresses;
}

Socket open_socket(const Address &address) {
  return Socket(system::open_socket(address.storage.ss_family));
}

std::string name_end(int descriptor, decltype(getsockname) ask, bool with_port = false) {
  Address address{{}, sizeof(sockaddr_storage)};
  char host[NI_MAXHOST], port[NI_MAXSERV];
  if (ask(descriptor, address.pointer(), &address.length) != 0 ||
      getnameinfo(address.pointer(), address.length, host, sizeof host, port, sizeof port,
                  NI_NUMERICHOST | NI_NUMERICSERV) != 0)
    return "";
  return with_port ? std::string(host) + " " + port : host;
}

// Returns 0, or an errno.
int try_connecting(const Socket &attempt, Address &address, Clock::time_point deadline) {
  constexpr Duration kShortest{100}, kLongest{5000};
  int descriptor = attempt.descriptor();
  Duration left = std::chrono::duration_cast<Duration>(deadline - Clock::now());
  int error = system::connect_within(descriptor, address.pointer(), address.length,
                                     std::clamp(left, kShortest, kLongest));
  // A socket that happens to be given the very port that it asks for connects to itself.
  if (!error && name_end(descriptor, getsockname, true) == name_end(descriptor, getpeername, true))
    return ECONNREFUSED;
  return error;
}

} // namespace

Socket::~Socket() {
  if (descriptor_ >= 0)
    system::close_socket(descriptor_);
}

std::string Socket::own_address() const {
  return name_end(descriptor_, getsockname);
}

std::string Socket::peer_address() const {
  return name_end(descriptor_, getpeername);
}

std::string store_address(const Settings &settings) {
  bool has_colon = settings.host.find(':') != std::string::npos;
  return (has_colon ? "[" + settings.host + "]" : settings.host) + ":" +
         std::to_string(settings.port);
}

Socket listen_for_ranks(const Settings &settings) {
  std::string problem;
  for (Address &address : resolve(settings, problem)) {
    Socket listener = open_socket(address);
    int error = system::listen_on(listener.descriptor(), address.pointer(), address.length);
    if (!error)
      return listener;
    if (error == EADDRINUSE) {
      problem = "the port is taken. Choose another, or end the job that has it";
      break;
    }
    problem = error == EADDRNOTAVAIL ? "that is not an address of this machine"
                                     : std::generic_category().message(error);
  }
  fail(ATB_KIND_RUNTIME, "rank 0 cannot listen on " + store_address(settings) + ": " + problem);
}

Socket reach_store(const Settings &settings, Clock::time_point deadline) {
  std::string problem;
  for (Duration pause{10};; pause = std::min(2 * pause, Duration(250))) {
    for (Address &address : resolve(settings, problem)) {
      Socket attempt = open_socket(address);
      int error = try_connecting(attempt, address, deadline);
      if (!error)
        return attempt;
      problem = std::generic_category().message(error);
    }
    if (Clock::now() >= deadline)
      break;
    std::this_thread::sleep_for(pause);
  }
  fail(ATB_KIND_RUNTIME,
       c10::str("rank ", settings.rank, " could not reach rank 0 at ", store_address(settings),
                " within ", seconds_text(settings.timeout), ": ", problem));
}

} // namespace atb::dist
