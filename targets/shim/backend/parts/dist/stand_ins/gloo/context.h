// ProcessGroupGloo.hpp includes five of Gloo's headers, which most builds of libtorch do not ship.
// It holds only pointers to their classes, and the shim touches none, so these stand in for them.
#pragma once

#include <chrono>

namespace gloo {

class Context {
public:
  void setTimeout(std::chrono::milliseconds);
};

namespace transport {
class Device;
class UnboundBuffer;
} // namespace transport

} // namespace gloo
