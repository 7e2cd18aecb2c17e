#include "inheritance.h"

#include "../../../locks.h"

#include <filesystem>

#include <fcntl.h>
#include <pthread.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

namespace atb::dist {
namespace {

// 0 unless it is a network socket.
ino_t inode_of_socket(int descriptor) {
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

OpenSockets list_inheritable_sockets() {
  OpenSockets sockets;
  std::error_code error;
  for (const auto &entry : std::filesystem::directory_iterator("/dev/fd", error)) {
    int descriptor = std::stoi(entry.path().filename());
    if (ino_t inode = inode_of_socket(descriptor);
        inode && !(fcntl(descriptor, F_GETFD) & FD_CLOEXEC))
      sockets[descriptor] = inode;
  }
  return sockets;
}

void keep_new_sockets_from_children(const OpenSockets &before) {
  static std::mutex &mutex =
      (pthread_atfork(nullptr, nullptr, drop_sockets_in_child), new_process_mutex());
  std::lock_guard lock(mutex);
  for (const auto &[descriptor, inode] : list_inheritable_sockets())
    if (auto old = before.find(descriptor); old == before.end() || old->second != inode) {
      fcntl(descriptor, F_SETFD, FD_CLOEXEC);
      groups_sockets()[descriptor] = inode;
    }
}

} // namespace atb::dist
