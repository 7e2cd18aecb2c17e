// Sources of random numbers.
#include "../core/draws.h"
#include "helpers.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Context.h>

namespace atb::runtime {

void manual_seed(int64_t seed) {
  Drawing drawing;
  at::manual_seed(static_cast<uint64_t>(seed));
}

at::Generator new_generator(int64_t seed, Optional<c10::Device> device) {
  if (!device || device->is_cpu())
    return at::make_generator<at::CPUGeneratorImpl>(static_cast<uint64_t>(seed));
  at::Generator shared = at::globalContext().defaultGenerator(resolve_device(*device));
  std::lock_guard<std::mutex> lock(shared.mutex());
  at::Generator own = shared.clone();
  own.set_current_seed(static_cast<uint64_t>(seed));
  return own;
}

int64_t generator_seed(const at::Generator &self) {
  return static_cast<int64_t>(self.current_seed());
}

void generator_set_seed(at::Generator self, int64_t seed) {
  std::lock_guard<std::mutex> lock(self.mutex());
  self.set_current_seed(static_cast<uint64_t>(seed));
}

Tensor generator_state(at::Generator self) {
  std::lock_guard<std::mutex> lock(self.mutex());
  return self.get_state();
}

void generator_set_state(at::Generator self, const Tensor &state) {
  // Anything else is libtorch's to refuse.
  Tensor bytes = state._is_zerotensor() ? with_own_data(state) : state;
  std::lock_guard<std::mutex> lock(self.mutex());
  self.set_state(bytes);
}

} // namespace atb::runtime
