#include "sampling.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/randperm.h>

namespace atb::runtime {

// The ranks take turns at one shuffled order, which starts over if they are to end together.
Tensor Sampling::indices(int64_t size, int64_t epoch) const {
  Tensor places = at::arange(share_of(size), at::kLong).mul_(ranks).add_(rank);
  if (!places.numel())
    return places;
  places.remainder_(size);
  if (!shuffle)
    return places;
  at::Generator generator =
      at::detail::createCPUGenerator(static_cast<uint64_t>(seed) + static_cast<uint64_t>(epoch));
  return at::randperm(size, generator, at::kLong).index_select(0, places);
}

} // namespace atb::runtime
