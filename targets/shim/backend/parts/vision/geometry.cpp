// Resizing, cropping and flipping.
#include "transforms.h"

#include <ATen/ops/_upsample_bicubic2d_aa.h>
#include <ATen/ops/_upsample_bilinear2d_aa.h>
#include <ATen/ops/_upsample_nearest_exact2d.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/pad.h>
#include <ATen/ops/upsample_bicubic2d.h>
#include <ATen/ops/upsample_bilinear2d.h>
#include <ATen/ops/upsample_nearest2d.h>

#include <cmath>

namespace atb::vision {
namespace {

enum Interpolation { kNearestPixel, kNearestCentre, kLinearBlend, kCubicBlend };

int64_t interpolation_of(const Layer &self) {
  return self.choice("interpolation", {"nearest", "nearest-exact", "bilinear", "bicubic"});
}

// Halves go to the even side, as in Python.
int64_t rounded(double value) {
  return static_cast<int64_t>(std::nearbyint(value));
}

void check_size(const Layer &self) {
  at::IntArrayRef size = self.sizes("size");
  if (size.empty() || size.size() > 2 || size.front() <= 0 || size.back() <= 0 ||
      size.front() > INT32_MAX || size.back() > INT32_MAX)
    nn::reject({"argument 'size' needs one or two positive sizes, not ", size});
}

void build_crop(Layer &self, const nn::ClassArguments &) {
  check_size(self);
  self.repeat_as_tuple("size", 2);
}

Tensor window_of(const Tensor &image, int64_t top, int64_t left, int64_t height, int64_t width) {
  return image.narrow(-2, top, height).narrow(-1, left, width);
}

Tensor resized(const Layer &self, const Tensor &image, int64_t height, int64_t width) {
  if (image.size(-2) == height && image.size(-1) == width)
    return image;
  int64_t mode = interpolation_of(self);
  at::ScalarType dtype = image.scalar_type();
  bool has_kernel =
      dtype == at::kFloat || dtype == at::kDouble || (dtype == at::kByte && image.is_cpu());
  Tensor x = image.dim() == 3 ? image.unsqueeze(0) : image.flatten(0, -4);
  x = has_kernel ? x : x.to(at::kFloat);
  // A decoded image has its channels together, which the fastest kernel needs to be told.
  if (x.stride(1) == 1 && x.size(1) > 1)
    x = x.contiguous(at::MemoryFormat::ChannelsLast)
            .as_strided(x.sizes(), {x[0].numel(), 1, x.size(3) * x.size(1), x.size(1)});
  int64_t size[] = {height, width};
  bool smooths = self.flag("antialias");
  x = mode == kNearestPixel    ? at::upsample_nearest2d(x, size)
      : mode == kNearestCentre ? at::_upsample_nearest_exact2d(x, size)
      : mode == kLinearBlend   ? (smooths ? at::_upsample_bilinear2d_aa(x, size, false)
                                          : at::upsample_bilinear2d(x, size, false))
                               : (smooths ? at::_upsample_bicubic2d_aa(x, size, false)
                                          : at::upsample_bicubic2d(x, size, false));
  if (!has_kernel && dtype == at::kByte)
    x = x.clamp(0, 255);
  if (!has_kernel)
    x = (at::isFloatingType(dtype) ? x : x.round()).to(dtype);
  std::vector<int64_t> shape = image.sizes().vec();
  std::copy(size, size + 2, shape.end() - 2);
  return x.reshape(shape);
}

void build_resize(Layer &self, const nn::ClassArguments &) {
  check_size(self);
  interpolation_of(self);
  if (self.has("max_size") &&
      (self.sizes("size").size() != 1 || self.integer("max_size") <= self.sizes("size")[0]))
    nn::reject({"max_size needs one size, which is less than it"});
}

// One size is that of the shorter side.
Tensor run_resize(const Layer &self, Input x) {
  require_image(self, x);
  at::IntArrayRef size = self.sizes("size");
  if (size.size() == 2)
    return resized(self, x, size[0], size[1]);
  int64_t height = x.size(-2), width = x.size(-1), shorter = size[0];
  if (!height || !width)
    self.refuse({"the image has no pixels"});
  int64_t longer = shorter * std::max(height, width) / std::min(height, width);
  if (int64_t most = self.maybe_integer("max_size").value_or(longer); longer > most)
    shorter = most * shorter / std::exchange(longer, most);
  return width <= height ? resized(self, x, longer, shorter) : resized(self, x, shorter, longer);
}

Tensor run_center_crop(const Layer &self, Input x) {
  require_image(self, x);
  int64_t height = self.sizes("size")[0], width = self.sizes("size")[1];
  int64_t rows = std::max<int64_t>(height - x.size(-2), 0),
          columns = std::max<int64_t>(width - x.size(-1), 0);
  if (rows || columns)
    x = at::constant_pad_nd(x, {columns / 2, (columns + 1) / 2, rows / 2, (rows + 1) / 2});
  return window_of(x, rounded(static_cast<double>(x.size(-2) - height) / 2),
                   rounded(static_cast<double>(x.size(-1) - width) / 2), height, width);
}

void build_random_crop(Layer &self, const nn::ClassArguments &given) {
  build_crop(self, given);
  self.choice("padding_mode", {"constant", "edge", "reflect"});
  if (size_t count = self.has("padding") ? self.sizes("padding").size() : 1;
      count != 1 && count != 2 && count != 4)
    nn::reject({"argument 'padding' needs 1, 2 or 4 items, not ", count});
}

Tensor run_random_crop(const Layer &self, Input x) {
  require_image(self, x);
  at::IntArrayRef size = self.sizes("size");
  // `padding` is left, top, right and bottom, and a shorter one repeats.
  auto side = [&](size_t place) {
    return self.has("padding") ? self.sizes("padding")[place % self.sizes("padding").size()] : 0;
  };
  int64_t margins[] = {side(0), side(2), side(1), side(3)};
  for (int64_t axis = 0; axis < 2 && self.flag("pad_if_needed"); axis++) {
    int64_t *both = margins + 2 * axis;
    int64_t lacking = std::max<int64_t>(size[1 - axis] - x.size(-1 - axis) - both[0] - both[1], 0);
    both[0] += lacking;
    both[1] += lacking;
  }
  const std::string &mode = self.text("padding_mode");
  if (margins[0] || margins[1] || margins[2] || margins[3])
    x = mode == "constant" ? at::constant_pad_nd(x, margins, self.real("fill"))
                           : at::pad(x.is_floating_point() ? x : x.to(at::kFloat), margins,
                                     mode == "edge" ? "replicate" : "reflect")
                                 .to(x.scalar_type());
  int64_t rows = x.size(-2) - size[0], columns = x.size(-1) - size[1];
  if (rows < 0 || columns < 0)
    self.refuse({"an image of ", x.sizes(), " is too small for a crop of ", size});
  Dice dice;
  int64_t top = rows ? dice.below(rows + 1) : 0, left = columns ? dice.below(columns + 1) : 0;
  return window_of(x, top, left, size[0], size[1]);
}

void build_random_resized_crop(Layer &self, const nn::ClassArguments &given) {
  build_crop(self, given);
  interpolation_of(self);
  for (const char *name : {"scale", "ratio"})
    if (at::ArrayRef<double> range = self.reals(name);
        range.size() != 2 || !(range[0] > 0 && range[0] <= range[1] && range[1] < 1e6))
      nn::reject({"argument '", name, "' needs a lowest and a highest positive number"});
}

// After ten windows that do not fit, it takes the largest in the middle that has an allowed ratio.
Tensor random_window(const Layer &self, const Tensor &x) {
  at::ArrayRef<double> scale = self.reals("scale"), ratio = self.reals("ratio");
  int64_t rows = x.size(-2), columns = x.size(-1);
  Dice dice;
  for (int attempt = 0; attempt < 10; attempt++) {
    double area = static_cast<double>(rows * columns) * dice.uniform(scale[0], scale[1]);
    double aspect = std::exp(dice.uniform(std::log(static_cast<float>(ratio[0])),
                                          std::log(static_cast<float>(ratio[1]))));
    int64_t width = rounded(std::sqrt(area * aspect)), height = rounded(std::sqrt(area / aspect));
    if (width > 0 && width <= columns && height > 0 && height <= rows) {
      int64_t top = dice.below(rows - height + 1);
      return window_of(x, top, dice.below(columns - width + 1), height, width);
    }
  }
  int64_t height = std::min(rows, rounded(static_cast<double>(columns) / ratio[0]));
  int64_t width = std::min(columns, rounded(static_cast<double>(rows) * ratio[1]));
  return window_of(x, (rows - height) / 2, (columns - width) / 2, height, width);
}

Tensor run_random_resized_crop(const Layer &self, Input x) {
  require_image(self, x);
  return resized(self, random_window(self, x), self.sizes("size")[0], self.sizes("size")[1]);
}

template <int64_t Dim> Tensor run_random_flip(const Layer &self, Input x) {
  require_image(self, x);
  bool flips = Dice().uniform(0, 1) < static_cast<float>(self.real("p"));
  return flips ? x.flip(Dim) : x;
}

void build_random_flip(Layer &self, const nn::ClassArguments &) {
  self.probability("p");
}

constexpr nn::Class kGeometry[] = {
    {"Resize", "size 'interpolation max_size?None antialias", run_resize, build_resize},
    {"CenterCrop", "size", run_center_crop, build_crop},
    {"RandomCrop", "size padding?None pad_if_needed fill 'padding_mode", run_random_crop,
     build_random_crop},
    {"RandomResizedCrop", "size scale ratio 'interpolation antialias", run_random_resized_crop,
     build_random_resized_crop},
    {"RandomHorizontalFlip", "p", run_random_flip<-1>, build_random_flip},
    {"RandomVerticalFlip", "p", run_random_flip<-2>, build_random_flip},
};

} // namespace

nn::Classes geometry_classes() {
  return kGeometry;
}

} // namespace atb::vision
