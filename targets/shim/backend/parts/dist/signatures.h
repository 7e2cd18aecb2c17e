// What a rank says that it is about to do. Gloo compares nothing, and gives wrong values or aborts
// if the ranks differ. So where every rank is ours, they exchange these first.
#pragma once

#include "transport.h"

namespace atb::dist {

// A few integers on the CPU, always equally many.
Tensor signature_of(const Request &request, int rank);

// Throws, on every rank alike, unless the ranks' signatures of a collective agree.
void compare_signatures(const std::vector<Tensor> &all);

// Room for what a sender has announced, if that is not what `expected` has room for.
Optional<Tensor> room_if_different(const Tensor &announced, const Tensor &expected);
[[noreturn]] void refuse_message(int source, const Tensor &announced, const Tensor &expected);

} // namespace atb::dist
