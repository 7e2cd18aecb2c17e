// Nocedal and Wright's bracketing and zoom (Numerical Optimization, algorithms 3.5 and 3.6), with
// the safeguards and the constants that Python's LBFGS uses.
#include "line_search.h"

#include <algorithm>
#include <array>

namespace atb::optim {
namespace {

constexpr double kSufficientDecrease = 1e-4, kCurvature = 0.9, kNarrowest = 1e-9;

// The lowest point of the cubic through two probes, kept within bounds.
Real interpolate(const Probe &a, const Probe &b, const Real &lowest, const Real &highest) {
  Real bend = a.slope + b.slope - 3 * (a.loss - b.loss) / (a.distance - b.distance);
  Real discriminant = bend * bend - a.slope * b.slope;
  if (!(discriminant >= 0))
    return (lowest + highest) / 2;
  Real root = discriminant.sqrt();
  bool is_ordered = a.distance <= b.distance;
  const Probe &left = is_ordered ? a : b, &right = is_ordered ? b : a;
  Real share = (right.slope + root - bend) / (right.slope - left.slope + 2 * root);
  Real best = right.distance - (right.distance - left.distance) * share;
  return std::min(std::max(best, lowest), highest);
}

class Search {
public:
  Search(c10::function_ref<Probe(const Real &)> probe, const Probe &start, int64_t budget)
      : probe_(probe), start_(start), budget_(budget) {}

  Probe run(const Real &first_distance, const Real &longest_component) {
    Probe before = start_, now = probe_(first_distance);
    for (; spent_ < budget_; spent_++) {
      if (is_too_high(now) || (spent_ > 1 && now.loss >= before.loss))
        return zoom({before, now}, longest_component);
      if (is_flat(now))
        return now;
      if (now.slope >= 0)
        return zoom({before, now}, longest_component);
      Real next = interpolate(before, now, now.distance + 0.01 * (now.distance - before.distance),
                              now.distance * 10);
      before = std::exchange(now, probe_(next));
    }
    return start_.loss <= now.loss ? start_ : now;
  }

private:
  bool is_too_high(const Probe &at) const {
    return at.loss > start_.loss + kSufficientDecrease * at.distance * start_.slope;
  }

  bool is_flat(const Probe &at) const { return at.slope.abs() <= -kCurvature * start_.slope; }

  // A probe that lands near an end twice running is moved a tenth of the way in.
  Real choose(const std::array<Probe, 2> &ends) {
    Real low = std::min(ends[0].distance, ends[1].distance);
    Real high = std::max(ends[0].distance, ends[1].distance);
    Real distance = interpolate(ends[0], ends[1], low, high), margin = 0.1 * (high - low);
    bool is_near_end = std::min(high - distance, distance - low) < margin;
    bool must_move = is_near_end && (was_near_end_ || distance >= high || distance <= low);
    was_near_end_ = is_near_end && !must_move;
    if (!must_move)
      return distance;
    return (distance - high).abs() < (distance - low).abs() ? high - margin : low + margin;
  }

  Probe zoom(std::array<Probe, 2> ends, const Real &longest_component) {
    auto better_end = [&]() -> size_t { return ends[0].loss <= ends[1].loss ? 0 : 1; };
    size_t best = better_end();
    for (; spent_ < budget_; spent_++) {
      if ((ends[1].distance - ends[0].distance).abs() * longest_component < kNarrowest)
        break;
      Probe now = probe_(choose(ends));
      if (is_too_high(now) || now.loss >= ends[best].loss) {
        ends[1 - best] = now;
        best = better_end();
        continue;
      }
      if (is_flat(now))
        return now;
      if (now.slope * (ends[1 - best].distance - ends[best].distance) >= 0)
        ends[1 - best] = ends[best];
      ends[best] = now;
    }
    return ends[best];
  }

  c10::function_ref<Probe(const Real &)> probe_;
  const Probe &start_;
  int64_t budget_, spent_ = 0;
  bool was_near_end_ = false;
};

} // namespace

Probe search_line(c10::function_ref<Probe(const Real &)> probe, const Probe &start,
                  const Real &first_distance, const Tensor &direction, int64_t budget) {
  return Search(probe, start, budget).run(first_distance, direction.abs().max());
}

} // namespace atb::optim
