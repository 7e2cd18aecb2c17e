#include "transforms.h"

#include "vision.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/randperm.h>

#include <cstring>

namespace atb::vision {

float Dice::uniform(double low, double high) const {
  return at::empty({1}, at::kFloat).uniform_(low, high, generator_).item<float>();
}

int64_t Dice::below(int64_t end) const {
  return at::empty({1}, at::kLong).random_(0, end, generator_).item<int64_t>();
}

std::vector<int64_t> Dice::order(int64_t count) const {
  Tensor drawn = at::randperm(count, generator_, at::kLong);
  return {drawn.data_ptr<int64_t>(), drawn.data_ptr<int64_t>() + count};
}

nn::Module construct_transform(Call &call) {
  std::string_view name = call.function().name + strlen("vision.");
  nn::Settings settings;
  settings.read_all(call);
  int64_t dims = 0;
  for (nn::Classes family : {colour_classes(), geometry_classes()})
    for (const nn::Class &kind : family)
      if (name == kind.name)
        return nn::make_layer(kind, name, dims, settings, {{}, &call});
  const nn::Class &in_order = nn::class_called(name == "Compose" ? "Sequential" : name, dims);
  return nn::make_layer(in_order, name, dims, {}, {{}, &call});
}

} // namespace atb::vision
