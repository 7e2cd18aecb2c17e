// Gloo's sockets would stay open in a child process, and the other ranks would then not notice that
// this one has ended. Gloo does not tell which they are, so they are found by looking.
#pragma once

#include <map>

#include <sys/types.h>

namespace atb::dist {

// Each open network socket that a program started from here would inherit, with its inode.
using OpenSockets = std::map<int, ino_t>;
OpenSockets list_inheritable_sockets();

// Keeps those that have been opened since from every child.
void keep_new_sockets_from_children(const OpenSockets &before);

} // namespace atb::dist
