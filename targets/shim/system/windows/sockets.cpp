#include "../sockets.h"

#include <cerrno>

namespace atb::system {
namespace {

int as_errno(int error) {
  switch (error) {
  case 0:
    return 0;
  case WSAEACCES: // another program has the port to itself
  case WSAEADDRINUSE:
    return EADDRINUSE;
  case WSAEADDRNOTAVAIL:
    return EADDRNOTAVAIL;
  case WSAECONNREFUSED:
    return ECONNREFUSED;
  case WSAEHOSTUNREACH:
    return EHOSTUNREACH;
  case WSAENETUNREACH:
    return ENETUNREACH;
  case WSAETIMEDOUT:
    return ETIMEDOUT;
  default:
    return EIO;
  }
}

} // namespace

void start_network() {
  static WSADATA details;
  [[maybe_unused]] static const int once = WSAStartup(MAKEWORD(2, 2), &details);
}

// A handle fits 32 bits, and libtorch takes one as an int too.
int open_socket(int family) {
  return static_cast<int>(WSASocketW(family, SOCK_STREAM, 0, nullptr, 0,
                                     WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT));
}

void close_socket(int descriptor) {
  closesocket(descriptor);
}

// Here SO_REUSEADDR would take a port that is in use, and a closed one is free without it.
int listen_on(int descriptor, const sockaddr *address, socklen_t length) {
  bool listens = bind(descriptor, address, length) == 0 && listen(descriptor, SOMAXCONN) == 0;
  return listens ? 0 : as_errno(WSAGetLastError());
}

int connect_within(int descriptor, const sockaddr *address, socklen_t length,
                   std::chrono::milliseconds limit) {
  u_long yes = 1;
  ioctlsocket(descriptor, FIONBIO, &yes);
  if (connect(descriptor, address, length) != 0 && WSAGetLastError() != WSAEWOULDBLOCK)
    return as_errno(WSAGetLastError());
  fd_set connected{1, {static_cast<SOCKET>(descriptor)}}, failed = connected;
  timeval wait{static_cast<long>(limit.count() / 1000),
               static_cast<long>(limit.count() % 1000 * 1000)};
  if (select(0, nullptr, &connected, &failed, &wait) < 1)
    return ETIMEDOUT;
  int error = 0, size = sizeof error;
  getsockopt(descriptor, SOL_SOCKET, SO_ERROR, reinterpret_cast<char *>(&error), &size);
  return as_errno(error);
}

// Windows has no SIGPIPE, and Gloo's sockets are not inherited there.
NoBrokenPipe::NoBrokenPipe() = default;
NoBrokenPipe::~NoBrokenPipe() {}

OpenSockets list_inheritable_sockets() {
  return {};
}

void keep_new_sockets_from_children(const OpenSockets &) {}

} // namespace atb::system
