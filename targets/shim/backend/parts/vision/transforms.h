// What the transforms share. Each is a layer, so it can be mixed with any other.
#pragma once

#include "../nn/layer.h"

namespace atb::vision {

using at::Tensor;
using nn::Input;
using nn::Layer;

nn::Classes colour_classes();
nn::Classes geometry_classes();

// Draws as torchvision does, so that one seed gives the same images.
class Dice {
public:
  float uniform(double low, double high) const;
  int64_t below(int64_t end) const;
  std::vector<int64_t> order(int64_t count) const;

private:
  // A loader's item has its own, which is used with no lock.
  std::shared_ptr<OwnGenerators> own_ = current_context().generators;
  Optional<at::Generator> generator_ = own_ ? own_->of_cpu() : Optional<at::Generator>();
  Drawing drawing_{!generator_};
};

inline void require_image(const Layer &self, const Tensor &image) {
  self.require_dims(image, 3, INT64_MAX, "an image");
}

} // namespace atb::vision
