// Makes c10d's backends.
#pragma once

#include "meeting.h"

#include <torch/csrc/distributed/c10d/Backend.hpp>

namespace atb::dist {

using Backend = std::shared_ptr<c10d::Backend>;

Backend new_gloo(const Settings &settings, const Meeting &meeting);
Backend new_nccl(const Settings &settings, const Meeting &meeting);

} // namespace atb::dist
