// What process groups need of sockets. Winsock and POSIX agree on the functions that this includes.
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <netdb.h>
#include <sys/socket.h>
#endif

namespace atb::system {

// Before any other use of the network.
void start_network();

// A stream socket that no child process inherits, or -1.
int open_socket(int family);
void close_socket(int descriptor);

// These two return 0, or an error's number as errno has it. A restarted job can listen at once.
int listen_on(int descriptor, const sockaddr *address, socklen_t length);
int connect_within(int descriptor, const sockaddr *address, socklen_t length,
                   std::chrono::milliseconds limit);

// Gloo writes to its sockets with writev, and a peer that has died would end the process with
// SIGPIPE. This holds the signal off, here and in any thread that is started meanwhile.
class NoBrokenPipe {
public:
  NoBrokenPipe();
  ~NoBrokenPipe();
  NoBrokenPipe(const NoBrokenPipe &) = delete;
  NoBrokenPipe &operator=(const NoBrokenPipe &) = delete;

private:
  [[maybe_unused]] bool has_blocked_ = false;
};

// Gloo's sockets would stay open in a child process, and the other ranks would then not notice that
// this one has ended. Gloo does not tell which they are, so they are found by looking. This has
// each open network socket that a child would inherit, with its inode.
using OpenSockets = std::map<int, uint64_t>;
OpenSockets list_inheritable_sockets();

// Keeps those that have been opened since from every child. Threads must take turns, with a lock
// that fork() holds.
void keep_new_sockets_from_children(const OpenSockets &before);

} // namespace atb::system
