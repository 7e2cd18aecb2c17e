// Finds a step along a direction that meets the strong Wolfe conditions.
#pragma once

#include "real.h"

#include <c10/util/FunctionRef.h>

namespace atb::optim {

// What is known at one distance along the direction.
struct Probe {
  Real distance;
  double loss = 0;
  Tensor gradient;
  Real slope;
};

// `start` is at distance 0. After the first probe it makes at most `budget` more.
Probe search_line(c10::function_ref<Probe(const Real &)> probe, const Probe &start,
                  const Real &first_distance, const Tensor &direction, int64_t budget);

} // namespace atb::optim
