// Changing an image's values. Those of floats go from 0 to 1, and those of integers to their
// highest.
#include "../../functions/dtype_limits.h"
#include "../../functions/helpers.h"
#include "transforms.h"

#include <ATen/ops/stack.h>
#include <ATen/ops/where.h>

namespace atb::vision {
namespace {

double white_of(at::ScalarType dtype) {
  return at::isFloatingType(dtype) ? 1 : runtime::iinfo(dtype).max.toDouble();
}

// The result is contiguous, which makes the arithmetic that usually follows several times faster.
Tensor rescaled(const Tensor &image, at::ScalarType dtype) {
  at::ScalarType own = image.scalar_type();
  if (own == dtype)
    return image;
  if (at::isFloatingType(dtype)) {
    Tensor real = image.to(dtype, false, true, at::MemoryFormat::Contiguous);
    return at::isFloatingType(own) ? real : real.mul_(1 / white_of(own));
  }
  // Each integer stands for an equal stretch, and white falls just inside the last.
  if (at::isFloatingType(own))
    return (c10::elementSize(dtype) > 2 ? image.to(at::kDouble) : image)
        .mul(white_of(dtype) + 1 - 1e-3)
        .to(dtype);
  return image.to(at::kDouble).mul_((white_of(dtype) + 1) / (white_of(own) + 1)).to(dtype);
}

void build_to_dtype(Layer &self, const nn::ClassArguments &given) {
  auto dtype = as<at::ScalarType>(given.call->named("dtype"));
  self.set_integer("code", static_cast<int64_t>(dtype))
      .set_text("dtype", runtime::dtype_name(dtype));
}

Tensor run_to_dtype(const Layer &self, Input x) {
  auto dtype = static_cast<at::ScalarType>(self.integer("code"));
  return self.flag("scale") ? rescaled(x, dtype) : x.to(dtype);
}

void build_normalize(Layer &self, const nn::ClassArguments &) {
  for (double spread : self.reals("std"))
    if (spread == 0)
      nn::reject({"argument 'std' cannot hold a zero"});
}

Tensor by_channel(const Layer &self, const char *name, const Tensor &image) {
  at::ArrayRef<double> values = self.reals(name);
  auto count = static_cast<int64_t>(values.size());
  if (count != 1 && count != image.size(-3) && image.size(-3) != 1)
    self.refuse({name, " has ", count, " items, but the image has the shape ", image.sizes()});
  Tensor column = runtime::unfilled_tensor({count, 1, 1}, at::kDouble);
  std::copy(values.begin(), values.end(), column.data_ptr<double>());
  return column.to(image.options());
}

Tensor run_normalize(const Layer &self, Input x) {
  require_image(self, x);
  if (!x.is_floating_point())
    self.refuse({"it needs floats, not ", runtime::dtype_name(x.scalar_type()),
                 ". Put ToDtype with scale before it"});
  return x.sub(by_channel(self, "mean", x)).div_(by_channel(self, "std", x));
}

// As floats, whatever the image's dtype.
Tensor luma_of(const Tensor &image) {
  if (image.size(-3) == 1)
    return image.is_floating_point() ? image : image.to(at::kFloat);
  Tensor luma = image.narrow(-3, 0, 1)
                    .mul(0.2989)
                    .add_(image.narrow(-3, 1, 1), 0.587)
                    .add_(image.narrow(-3, 2, 1), 0.114);
  return image.is_floating_point() ? luma : luma.floor_();
}

// A factor of 0 gives `plain`, or black if that is undefined, and one of 1 the image.
Tensor moved_from(const Tensor &plain, const Tensor &image, double factor) {
  Tensor sum = image.mul(factor);
  if (plain.defined())
    sum.add_(plain, 1 - factor);
  return sum.clamp_(0, white_of(image.scalar_type())).to(image.scalar_type());
}

// The hue is counted in sixths of a turn, from red. A turn keeps the highest and the lowest
// channel.
Tensor with_hue_turned(const Tensor &image, double turns) {
  Tensor real = rescaled(image, at::kFloat);
  Tensor red = real.select(-3, 0), green = real.select(-3, 1), blue = real.select(-3, 2);
  Tensor highest = real.amax(-3), chroma = highest.sub(real.amin(-3));
  Tensor hue = at::where(
      highest.eq(red), green.sub(blue),
      at::where(highest.eq(green), blue.sub(red).add_(chroma, 2), red.sub(green).add_(chroma, 4)));
  hue = hue.div(chroma.clamp_min(1e-20)).add(6 * turns);
  std::vector<Tensor> channels;
  for (int offset : {5, 3, 1}) {
    Tensor sector = hue.add(offset).remainder(6);
    channels.push_back(highest.sub(sector.minimum(sector.neg().add(4)).clamp(0, 1).mul(chroma)));
  }
  return rescaled(at::stack(channels, -3), image.scalar_type());
}

enum Jitter { kBrightness, kContrast, kSaturation, kHue, kJitterCount };
constexpr const char *kJitterNames[] = {"brightness", "contrast", "saturation", "hue"};

void build_color_jitter(Layer &self, const nn::ClassArguments &) {
  for (int each = 0; each < kJitterCount; each++)
    if (double amount = self.real(kJitterNames[each]);
        !(amount >= 0 && amount <= (each == kHue ? 0.5 : 1e6)))
      nn::reject({"argument '", kJitterNames[each], "' cannot be ", amount});
}

Tensor jittered(const Tensor &x, int64_t kind, double factor) {
  if (kind == kBrightness)
    return moved_from({}, x, factor);
  if (kind == kContrast)
    return moved_from(luma_of(x).mean({-3, -2, -1}, true), x, factor);
  return x.size(-3) == 1       ? x
         : kind == kSaturation ? moved_from(luma_of(x), x, factor)
                               : with_hue_turned(x, factor);
}

Tensor run_color_jitter(const Layer &self, Input x) {
  require_image(self, x);
  if (x.size(-3) != 1 && x.size(-3) != 3)
    self.refuse({"it needs 1 or 3 channels, but the image has the shape ", x.sizes()});
  Optional<double> factors[kJitterCount];
  std::vector<int64_t> order;
  {
    Dice dice;
    order = dice.order(kJitterCount);
    for (int each = 0; each < kJitterCount; each++)
      if (double amount = self.real(kJitterNames[each]); amount != 0)
        factors[each] = each == kHue ? dice.uniform(-amount, amount)
                                     : dice.uniform(std::max(1 - amount, 0.0), 1 + amount);
  }
  x = x.contiguous();
  for (int64_t each : order)
    if (const Optional<double> &factor = factors[each])
      x = jittered(x, each, *factor);
  return x;
}

constexpr nn::Class kColours[] = {
    {"ToDtype", "dtype scale", run_to_dtype, build_to_dtype},
    {"Normalize", "mean std", run_normalize, build_normalize},
    {"ColorJitter", "brightness?0.0 contrast?0.0 saturation?0.0 hue?0.0", run_color_jitter,
     build_color_jitter},
};

} // namespace

nn::Classes colour_classes() {
  return kColours;
}

} // namespace atb::vision
