// Resizing.
#include "../layer.h"

#include <ATen/ops/_upsample_bicubic2d_aa.h>
#include <ATen/ops/_upsample_bilinear2d_aa.h>
#include <ATen/ops/_upsample_nearest_exact1d.h>
#include <ATen/ops/_upsample_nearest_exact2d.h>
#include <ATen/ops/_upsample_nearest_exact3d.h>
#include <ATen/ops/adaptive_avg_pool1d.h>
#include <ATen/ops/adaptive_avg_pool2d.h>
#include <ATen/ops/adaptive_avg_pool3d.h>
#include <ATen/ops/upsample_bicubic2d.h>
#include <ATen/ops/upsample_bilinear2d.h>
#include <ATen/ops/upsample_linear1d.h>
#include <ATen/ops/upsample_nearest1d.h>
#include <ATen/ops/upsample_nearest2d.h>
#include <ATen/ops/upsample_nearest3d.h>
#include <ATen/ops/upsample_trilinear3d.h>

namespace atb::nn {
namespace {

enum Resizing { kNearest, kNearestExact, kArea, kLinear1d, kBilinear, kBicubic, kTrilinear };

Resizing resizing_of(const Layer &self) {
  return static_cast<Resizing>(self.choice(
      "mode", {"nearest", "nearest-exact", "area", "linear", "bilinear", "bicubic", "trilinear"}));
}

bool is_on(const Layer &self, const char *name) {
  return self.has(name) && self.flag(name);
}

void build_upsample(Layer &self, const ClassArguments &) {
  if (self.has("size") == self.has("scale_factor"))
    reject({"exactly one of size and scale_factor is needed"});
  if (resizing_of(self) <= kArea && self.has("align_corners"))
    reject({"align_corners has no meaning for the mode \"", self.text("mode"), "\""});
  if (self.has("size") && is_on(self, "recompute_scale_factor"))
    reject({"recompute_scale_factor has no meaning with a size"});
  if (is_on(self, "antialias") && resizing_of(self) != kBilinear && resizing_of(self) != kBicubic)
    reject({"antialias needs the mode \"bilinear\" or \"bicubic\""});
  if (self.has("scale_factor"))
    for (double factor : self.reals("scale_factor"))
      if (!(factor > 0 && factor < INT32_MAX))
        reject({"argument 'scale_factor' cannot be ", factor});
}

void build_nearest(Layer &self, const ClassArguments &given) {
  self.set_text("mode", "nearest");
  build_upsample(self, given);
}

void build_aligned_bilinear(Layer &self, const ClassArguments &given) {
  self.set_text("mode", "bilinear").set_flag("align_corners", true);
  build_upsample(self, given);
}

Tensor resize(const Layer &self, const Tensor &x, at::OptionalIntArrayRef size,
              Optional<at::ArrayRef<double>> factors) {
  int64_t dims = x.dim() - 2;
  bool aligned = is_on(self, "align_corners");
  switch (resizing_of(self)) {
  case kNearest:
    return dims == 1   ? at::upsample_nearest1d(x, size, factors)
           : dims == 2 ? at::upsample_nearest2d(x, size, factors)
                       : at::upsample_nearest3d(x, size, factors);
  case kNearestExact:
    return dims == 1   ? at::_upsample_nearest_exact1d(x, size, factors)
           : dims == 2 ? at::_upsample_nearest_exact2d(x, size, factors)
                       : at::_upsample_nearest_exact3d(x, size, factors);
  case kArea:
    return dims == 1   ? at::adaptive_avg_pool1d(x, *size)
           : dims == 2 ? at::adaptive_avg_pool2d(x, *size)
                       : at::adaptive_avg_pool3d(x, *size);
  case kLinear1d:
    self.require_dims(x, 3, 3);
    return at::upsample_linear1d(x, size, aligned, factors);
  case kBilinear:
    self.require_dims(x, 4, 4);
    return is_on(self, "antialias") ? at::_upsample_bilinear2d_aa(x, size, aligned, factors)
                                    : at::upsample_bilinear2d(x, size, aligned, factors);
  case kBicubic:
    self.require_dims(x, 4, 4);
    return is_on(self, "antialias") ? at::_upsample_bicubic2d_aa(x, size, aligned, factors)
                                    : at::upsample_bicubic2d(x, size, aligned, factors);
  default:
    self.require_dims(x, 5, 5);
    return at::upsample_trilinear3d(x, size, aligned, factors);
  }
}

Tensor run_upsample(const Layer &self, Input x) {
  if (x.dim() < 3 || x.dim() > 5)
    self.refuse({"the input needs 3 to 5 dimensions, but has the shape ", x.sizes()});
  bool sized = self.has("size");
  const char *name = sized ? "size" : "scale_factor";
  size_t dims = x.dim() - 2, given = self.reals(name).size();
  if (given != 1 && given != dims)
    self.refuse({name, " has ", given, " items, but the input has the shape ", x.sizes()});
  int64_t size[3] = {};
  double factors[3] = {};
  for (size_t d = 0; d < dims; d++) {
    factors[d] = self.reals(name)[d % given];
    size[d] = sized ? self.sizes(name)[d % given]
                    : static_cast<int64_t>(static_cast<double>(x.sizes()[d + 2]) * factors[d]);
  }
  if (sized || resizing_of(self) == kArea || is_on(self, "recompute_scale_factor"))
    return resize(self, x, at::IntArrayRef(size, dims), {});
  return resize(self, x, {}, at::ArrayRef<double>(factors, dims));
}

constexpr const char *kResized = "scale_factor?None size?None 'mode";

constexpr Class kUpsampling[] = {
    {"Upsample", kResized, run_upsample, build_upsample},
    {"UpsamplingNearest2d", kResized, run_upsample, build_nearest},
    {"UpsamplingBilinear2d", kResized, run_upsample, build_aligned_bilinear},
};

} // namespace

Classes upsampling_classes() {
  return kUpsampling;
}

} // namespace atb::nn
