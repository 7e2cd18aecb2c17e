#include "steps.h"

#include <numeric>
#include <set>

namespace atb::program {
namespace {

constexpr int64_t kLargestDivisor = 256, kLargestNumber = int64_t{1} << 30;
constexpr size_t kMostSizesToTry = 6;

// factor * ((size + offset) // divisor) + rest, or the same with the remainder.
struct Steps {
  bool is_remainder;
  int64_t divisor, offset, factor = 1, rest = 0;

  int64_t inner(int64_t size) const {
    return is_remainder ? (size + offset) % divisor : (size + offset) / divisor;
  }
  int64_t at(int64_t size) const { return factor * inner(size) + rest; }

  // Any two points lie on a line, so it takes a third to confirm an unusual factor.
  bool fit_to(const Series &sizes, const Series &wanted) {
    auto other = std::find_if(sizes.begin(), sizes.end(),
                              [&](int64_t size) { return inner(size) != inner(sizes[0]); });
    if (other == sizes.end())
      return false;
    factor = (wanted[static_cast<size_t>(other - sizes.begin())] - wanted[0]) /
             (inner(*other) - inner(sizes[0]));
    rest = wanted[0] - factor * inner(sizes[0]);
    if (!std::equal(sizes.begin(), sizes.end(), wanted.begin(),
                    [&](int64_t size, int64_t y) { return at(size) == y; }))
      return false;
    return std::abs(factor) == 1 || factor == divisor ||
           std::set<int64_t>(wanted.begin(), wanted.end()).size() > 2;
  }

  Expression formula(Expression term) const {
    auto then = [&](const char *symbol, int64_t number) {
      term = call_of(symbol, {term, constant_of(number)});
    };
    if (offset)
      then("+", offset);
    then(is_remainder ? "%" : "//", divisor);
    if (factor != 1)
      then("*", factor);
    if (rest)
      then("+", rest);
    return term;
  }
};

// Among the multiples of `step`. The sizes that split the candidates most evenly come first.
Series telling_sizes(const std::vector<Steps> &candidates, int64_t step) {
  std::set<std::pair<size_t, int64_t>> by_imbalance;
  for (int64_t size = step; size <= 2 * kLargestDivisor + 1; size += step) {
    auto agrees = [&](const Steps &each) { return each.at(size) == candidates[0].at(size); };
    auto agreeing =
        static_cast<size_t>(std::count_if(candidates.begin(), candidates.end(), agrees));
    if (agreeing < candidates.size())
      by_imbalance.emplace(std::max(agreeing, candidates.size() - agreeing), size);
  }
  Series sizes;
  for (auto each = by_imbalance.begin();
       each != by_imbalance.end() && sizes.size() < kMostSizesToTry; ++each)
    sizes.push_back(each->second);
  return sizes;
}

} // namespace

Optional<StepFit> fit_steps(const Expression &term, const Series &sizes, const Series &wanted) {
  auto is_huge = [](int64_t number) { return number < -kLargestNumber || number > kLargestNumber; };
  if (std::any_of(sizes.begin(), sizes.end(), is_huge) ||
      std::any_of(wanted.begin(), wanted.end(), is_huge))
    return {};
  std::vector<Steps> candidates;
  for (int64_t divisor = 2; divisor <= kLargestDivisor; divisor++)
    for (bool is_remainder : {false, true})
      for (int64_t offset = 0; offset < divisor; offset++)
        if (Steps steps{is_remainder, divisor, offset}; steps.fit_to(sizes, wanted))
          candidates.push_back(steps);
  if (candidates.empty())
    return {};
  std::stable_partition(candidates.begin(), candidates.end(),
                        [](const Steps &each) { return !each.rest; });
  std::stable_partition(candidates.begin(), candidates.end(),
                        [](const Steps &each) { return !each.rest && !each.offset; });
  const Steps &best = candidates[0];
  // The function may take only multiples of something.
  Series telling = telling_sizes(candidates, 1);
  if (int64_t common = std::accumulate(sizes.begin(), sizes.end(), int64_t{0},
                                       [](int64_t a, int64_t b) { return std::gcd(a, b); });
      common > 1)
    for (int64_t size : telling_sizes(candidates, common))
      telling.push_back(size);
  int64_t step = 2 * best.divisor - best.offset;
  return StepFit{best.formula(term),
                 telling.empty() ? std::vector<Series>{{step - 1}, {step}}
                                 : std::vector<Series>{telling},
                 !telling.empty()};
}

} // namespace atb::program
