#include "../sockets.h"

#include <cerrno>
#include <csignal>
#include <filesystem>

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

namespace atb::system {
namespace {

sigset_t broken_pipe() {
  sigset_t one;
  sigemptyset(&one);
  sigaddset(&one, SIGPIPE);
  return one;
}

// 0 unless it is a network socket.
uint64_t inode_of_socket(int descriptor) {
  sockaddr_storage address{};
  socklen_t length = sizeof address;
  struct stat status {};
  bool is_network = getsockname(descriptor, reinterpret_cast<sockaddr *>(&address), &length) == 0 &&
                    (address.ss_family == AF_INET || address.ss_family == AF_INET6);
  return is_network && fstat(descriptor, &status) == 0 ? status.st_ino : 0;
}

OpenSockets &groups_sockets() {
  static OpenSockets &sockets = *new OpenSockets;
  return sockets;
}

// For a child that runs no other program. The numbers stay taken, since Gloo may yet close them.
void drop_sockets_in_child() {
  int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  for (const auto &[descriptor, inode] : groups_sockets())
    if (inode_of_socket(descriptor) == inode)
      dup2(nothing, descriptor);
  close(nothing);
}

} // namespace

// macOS may give SIGPIPE to any thread, so there the process ignores it, as Python does.
void start_network() {
#ifdef __APPLE__
  if (struct sigaction now{}; sigaction(SIGPIPE, nullptr, &now) == 0 && now.sa_handler == SIG_DFL)
    signal(SIGPIPE, SIG_IGN);
#endif
}

int open_socket(int family) {
  int descriptor = socket(family, SOCK_STREAM, 0);
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  return descriptor;
}

void close_socket(int descriptor) {
  close(descriptor);
}

int listen_on(int descriptor, const sockaddr *address, socklen_t length) {
  int yes = 1;
  setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  return bind(descriptor, address, length) == 0 && listen(descriptor, SOMAXCONN) == 0 ? 0 : errno;
}

int connect_within(int descriptor, const sockaddr *address, socklen_t length,
                   std::chrono::milliseconds limit) {
  fcntl(descriptor, F_SETFL, O_NONBLOCK);
  if (connect(descriptor, address, length) != 0 && errno != EINPROGRESS)
    return errno;
  pollfd watched{descriptor, POLLOUT, 0};
  if (poll(&watched, 1, static_cast<int>(limit.count())) != 1)
    return ETIMEDOUT;
  int error = 0;
  socklen_t size = sizeof error;
  getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &error, &size);
  return error;
}

NoBrokenPipe::NoBrokenPipe() {
  sigset_t pipe = broken_pipe(), before;
  pthread_sigmask(SIG_BLOCK, &pipe, &before);
  has_blocked_ = !sigismember(&before, SIGPIPE);
}

NoBrokenPipe::~NoBrokenPipe() {
  if (!has_blocked_)
    return;
  sigset_t pipe = broken_pipe(), pending;
  int taken = 0;
  if (sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE))
    sigwait(&pipe, &taken);
  pthread_sigmask(SIG_UNBLOCK, &pipe, nullptr);
}

OpenSockets list_inheritable_sockets() {
  OpenSockets sockets;
  std::error_code error;
  for (const auto &entry : std::filesystem::directory_iterator("/dev/fd", error)) {
    int descriptor = std::stoi(entry.path().filename());
    if (uint64_t inode = inode_of_socket(descriptor);
        inode && !(fcntl(descriptor, F_GETFD) & FD_CLOEXEC))
      sockets[descriptor] = inode;
  }
  return sockets;
}

void keep_new_sockets_from_children(const OpenSockets &before) {
  [[maybe_unused]] static const int once = pthread_atfork(nullptr, nullptr, drop_sockets_in_child);
  for (const auto &[descriptor, inode] : list_inheritable_sockets())
    if (auto old = before.find(descriptor); old == before.end() || old->second != inode) {
      fcntl(descriptor, F_SETFD, FD_CLOEXEC);
      groups_sockets()[descriptor] = inode;
    }
}

} // namespace atb::system
