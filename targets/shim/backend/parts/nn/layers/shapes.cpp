// Padding, and the layers that only move values about.
#include "../layer.h"

#include <ATen/ops/channel_shuffle.h>
#include <ATen/ops/col2im.h>
#include <ATen/ops/im2col.h>
#include <ATen/ops/pad.h>
#include <ATen/ops/pixel_shuffle.h>
#include <ATen/ops/pixel_unshuffle.h>

namespace atb::nn {
namespace {

void build_pad(Layer &self, const ClassArguments &) {
  self.repeat_as_tuple("padding", 2 * self.dims);
}

Tensor pad_by(const Layer &self, const Tensor &x, const char *mode, Optional<double> value = {}) {
  return at::pad(x, self.sizes("padding"), mode, value);
}

Tensor run_circular_pad(const Layer &self, Input x) {
  self.require_dims(x, self.dims + 1, self.dims + 2);
  return pad_by(self, x, "circular");
}

void build_patches(Layer &self, const ClassArguments &) {
  for (const char *name : {"output_size", "kernel_size", "dilation", "padding", "stride"})
    self.repeat(name, 2);
}

Tensor run_fold(const Layer &self, Input x) {
  return at::col2im(x, self.sizes("output_size"), self.sizes("kernel_size"), self.sizes("dilation"),
                    self.sizes("padding"), self.sizes("stride"));
}

Tensor run_unfold(const Layer &self, Input x) {
  return at::im2col(x, self.sizes("kernel_size"), self.sizes("dilation"), self.sizes("padding"),
                    self.sizes("stride"));
}

void build_unflatten(Layer &self, const ClassArguments &) {
  self.set_sizes("unflattened_size", self.sizes("unflattened_size").vec());
}

// Some releases divide by its square, which must not overflow to 0.
void require_factor(const Layer &self, const char *name) {
  if (self.positive(name) > INT32_MAX)
    reject({"argument '", name, "' is too large"});
}

constexpr Class kShapes[] = {
    {"ZeroPad#d", "$padding",
     [](const Layer &self, Input x) { return pad_by(self, x, "constant", 0.0); }, build_pad},
    {"ConstantPad#d", "padding value",
     [](const Layer &self, Input x) { return pad_by(self, x, "constant", self.real("value")); },
     build_pad},
    {"ReflectionPad#d", "$padding",
     [](const Layer &self, Input x) { return pad_by(self, x, "reflect"); }, build_pad},
    {"ReplicationPad#d", "$padding",
     [](const Layer &self, Input x) { return pad_by(self, x, "replicate"); }, build_pad},
    {"CircularPad#d", "$padding", run_circular_pad, build_pad},
    {"Flatten", "start_dim end_dim",
     [](const Layer &self, Input x) {
       return x.flatten(self.integer("start_dim"), self.integer("end_dim"));
     }},
    {"Unflatten", "dim unflattened_size",
     [](const Layer &self, Input x) {
       return x.unflatten(self.integer("dim"), self.sizes("unflattened_size"));
     },
     build_unflatten},
    {"Fold", "output_size kernel_size dilation padding stride", run_fold, build_patches},
    {"Unfold", "kernel_size dilation padding stride", run_unfold, build_patches},
    {"PixelShuffle", "upscale_factor",
     [](const Layer &self, Input x) {
       return at::pixel_shuffle(x, self.integer("upscale_factor"));
     },
     [](Layer &self, const ClassArguments &) { require_factor(self, "upscale_factor"); }},
    {"PixelUnshuffle", "downscale_factor",
     [](const Layer &self, Input x) {
       return at::pixel_unshuffle(x, self.integer("downscale_factor"));
     },
     [](Layer &self, const ClassArguments &) { require_factor(self, "downscale_factor"); }},
    {"ChannelShuffle", "groups",
     [](const Layer &self, Input x) { return at::channel_shuffle(x, self.integer("groups")); },
     [](Layer &self, const ClassArguments &) { self.positive("groups"); }},
};

} // namespace

Classes shape_classes() {
  return kShapes;
}

} // namespace atb::nn
