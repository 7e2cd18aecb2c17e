// The sockets that come before the store. Left to itself, TCPStore listens on every interface, and
// tries to connect for about twice its timeout.
#pragma once

#include "../../../../system/sockets.h"
#include "../transport.h"

namespace atb::dist {

class Socket {
public:
  explicit Socket(int descriptor) : descriptor_(descriptor) {}
  Socket(Socket &&other) noexcept : descriptor_(other.release()) {}
  ~Socket();

  int descriptor() const { return descriptor_; }
  int release() { return std::exchange(descriptor_, -1); }
  // As digits.
  std::string own_address() const;
  std::string peer_address() const;

private:
  int descriptor_;
};

// Such as "host:29500".
std::string store_address(const Settings &settings);

Socket listen_for_ranks(const Settings &settings);
// Tries until something listens there.
Socket reach_store(const Settings &settings, Clock::time_point deadline);

} // namespace atb::dist
