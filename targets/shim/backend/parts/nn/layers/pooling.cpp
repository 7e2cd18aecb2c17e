// Pooling and unpooling.
#include "../layer.h"

#include <ATen/ops/adaptive_avg_pool1d.h>
#include <ATen/ops/adaptive_avg_pool2d.h>
#include <ATen/ops/adaptive_avg_pool3d.h>
#include <ATen/ops/adaptive_max_pool1d.h>
#include <ATen/ops/adaptive_max_pool2d.h>
#include <ATen/ops/adaptive_max_pool3d.h>
#include <ATen/ops/avg_pool1d.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/avg_pool3d.h>
#include <ATen/ops/fractional_max_pool2d.h>
#include <ATen/ops/fractional_max_pool3d.h>
#include <ATen/ops/max_pool1d.h>
#include <ATen/ops/max_pool1d_with_indices.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/max_pool2d_with_indices.h>
#include <ATen/ops/max_pool3d.h>
#include <ATen/ops/max_pool3d_with_indices.h>
#include <ATen/ops/max_unpool2d.h>
#include <ATen/ops/max_unpool3d.h>
#include <ATen/ops/rand.h>

#include <cmath>

namespace atb::nn {
namespace {

void build_windows(Layer &self, const ClassArguments &) {
  if (!self.has("stride"))
    self.set_like("stride", self.setting("kernel_size"));
  for (const char *name : {"kernel_size", "stride", "padding", "dilation"})
    self.repeat(name, self.dims);
}

void build_window_tuples(Layer &self, const ClassArguments &given) {
  build_windows(self, given);
  for (const char *name : {"kernel_size", "stride", "padding"})
    self.repeat_as_tuple(name, self.dims);
}

struct Windows {
  at::IntArrayRef size, stride, padding, dilation;
  bool ceil_mode;
};

// LPPool has no padding, and prints a stride that was left out as None.
Windows windows_of(const Layer &self) {
  static constexpr int64_t kZeros[] = {0, 0, 0}, kOnes[] = {1, 1, 1};
  return {self.sizes("kernel_size"), self.sizes(self.has("stride") ? "stride" : "kernel_size"),
          self.has("padding") ? self.sizes("padding") : at::IntArrayRef(kZeros, self.dims),
          self.has("dilation") ? self.sizes("dilation") : at::IntArrayRef(kOnes, self.dims),
          self.flag("ceil_mode")};
}

Tensor pool_maxima(const Layer &self, const Tensor &x) {
  Windows w = windows_of(self);
  auto *pool = self.dims == 1 ? at::max_pool1d : self.dims == 2 ? at::max_pool2d : at::max_pool3d;
  return pool(x, w.size, w.stride, w.padding, w.dilation, w.ceil_mode);
}

TwoTensors locate_maxima(const Layer &self, const Tensor &x) {
  Windows w = windows_of(self);
  auto *pool = self.dims == 1   ? at::max_pool1d_with_indices
               : self.dims == 2 ? at::max_pool2d_with_indices
                                : at::max_pool3d_with_indices;
  return pool(x, w.size, w.stride, w.padding, w.dilation, w.ceil_mode);
}

Tensor run_average_pool(const Layer &self, Input x) {
  Windows w = windows_of(self);
  bool counts_padding = !self.has("count_include_pad") || self.flag("count_include_pad");
  if (self.dims == 1)
    return at::avg_pool1d(x, w.size, w.stride, w.padding, w.ceil_mode, counts_padding);
  auto *pool = self.dims == 2 ? at::avg_pool2d : at::avg_pool3d;
  return pool(x, w.size, w.stride, w.padding, w.ceil_mode, counts_padding,
              self.maybe_integer("divisor_override"));
}

void build_power_pool(Layer &self, const ClassArguments &) {
  if (self.real("norm_type") == 0)
    reject({"argument 'norm_type' cannot be 0"});
  self.repeat("kernel_size", self.dims);
  self.repeat("stride", self.dims);
}

Tensor run_power_pool(const Layer &self, Input x) {
  double power = self.real("norm_type");
  if (std::isinf(power))
    return power > 0 ? pool_maxima(self, x.abs()) : pool_maxima(self, x.abs().neg()).neg();
  Tensor powers = x.pow(power), mean = run_average_pool(self, powers);
  int64_t volume = 1;
  for (int64_t size : self.sizes("kernel_size"))
    volume *= size;
  // This is the mean again, but with a gradient of 0 where the root's would be infinite.
  return mean.sign().mul(mean.abs().relu()).mul(volume).pow(1 / power);
}

void build_adaptive_pool(Layer &self, const ClassArguments &) {
  self.repeat("output_size", self.dims);
  for (int64_t size : self.sizes("output_size"))
    if (size < -1)
      reject({"argument 'output_size' needs sizes, or -1 for the input's, not ", size});
  std::string printed = self.setting("output_size").spelled();
  for (size_t at = printed.find("-1"); at != std::string::npos; at = printed.find("-1"))
    printed.replace(at, 2, "None");
  self.set_like("sizes", self.setting("output_size")).set_text("output_size", printed);
}

at::DimVector adaptive_size(const Layer &self, const Tensor &x) {
  self.require_dims(x, self.dims + 1, self.dims + 2);
  at::DimVector size(self.sizes("sizes"));
  for (int64_t d = 0; d < self.dims; d++)
    size[d] = size[d] < 0 ? x.size(d - self.dims) : size[d];
  return size;
}

Tensor run_adaptive_average(const Layer &self, Input x) {
  at::DimVector size = adaptive_size(self, x);
  return self.dims == 1   ? at::adaptive_avg_pool1d(x, size)
         : self.dims == 2 ? at::adaptive_avg_pool2d(x, size)
                          : at::adaptive_avg_pool3d(x, size);
}

TwoTensors locate_adaptive_maxima(const Layer &self, const Tensor &x) {
  auto *pool = self.dims == 1   ? at::adaptive_max_pool1d
               : self.dims == 2 ? at::adaptive_max_pool2d
                                : at::adaptive_max_pool3d;
  return pool(x, adaptive_size(self, x));
}

void build_fractional_pool(Layer &self, const ClassArguments &given) {
  for (const char *name : {"kernel_size", "output_size", "output_ratio"})
    self.repeat(name, self.dims);
  for (int64_t size : self.sizes("kernel_size"))
    if (size <= 0)
      reject({"argument 'kernel_size' must be positive, not ", size});
  if (self.has("output_size") == self.has("output_ratio"))
    reject({"exactly one of output_size and output_ratio is needed"});
  if (self.has("output_ratio"))
    for (double ratio : self.reals("output_ratio"))
      if (!(ratio > 0 && ratio < 1))
        reject({"argument 'output_ratio' must be above 0 and below 1, not ", ratio});
  self.keep_buffer("_random_samples", given.tensor("_random_samples"));
}

TwoTensors locate_fractional_maxima(const Layer &self, const Tensor &x) {
  self.require_dims(x, self.dims + 1, self.dims + 2);
  at::DimVector size;
  for (int64_t d = 0; d < self.dims; d++)
    size.push_back(self.has("output_size")
                       ? self.sizes("output_size")[d]
                       : static_cast<int64_t>(static_cast<double>(x.size(d - self.dims)) *
                                              self.reals("output_ratio")[d]));
  Tensor samples = self.tensor("_random_samples");
  if (Drawing drawing; !samples.defined())
    samples = at::rand(
        {x.dim() == self.dims + 1 ? 1 : x.size(0), x.size(-self.dims - 1), self.dims}, x.options());
  auto *pool = self.dims == 2 ? at::fractional_max_pool2d : at::fractional_max_pool3d;
  return pool(x, self.sizes("kernel_size"), size, samples);
}

TwoTensors locate_any_maxima(const Layer &self, const Tensor &x) {
  if (self.has("ceil_mode"))
    return locate_maxima(self, x);
  return self.has("kernel_size") ? locate_fractional_maxima(self, x)
                                 : locate_adaptive_maxima(self, x);
}

Tensor run_max_pool(const Layer &self, Input x) {
  if (self.has("return_indices") && self.flag("return_indices"))
    fail(ATB_KIND_TYPE,
         format_text(
             {self.name, " with return_indices is run with forward_with_indices, not forward"}));
  return self.has("ceil_mode") ? pool_maxima(self, x) : std::get<0>(locate_any_maxima(self, x));
}

at::DimVector unpooled_size(const Layer &self, const Tensor &x, at::OptionalIntArrayRef asked) {
  auto dims = static_cast<size_t>(self.dims);
  if (asked && asked->size() != dims && asked->size() != dims + 2)
    self.refuse({"output_size needs ", dims, " or ", dims + 2, " items, not ", *asked});
  at::DimVector sizes;
  for (int64_t d = 0; d < self.dims; d++) {
    int64_t stride = self.sizes("stride")[d];
    int64_t usual = (x.size(d - self.dims) - 1) * stride + self.sizes("kernel_size")[d] -
                    2 * self.sizes("padding")[d];
    int64_t size = asked ? (*asked)[asked->size() - dims + d] : usual;
    if (size < 0 || size <= usual - stride || size >= usual + stride)
      self.refuse({"an input of ", x.size(d - self.dims), " cannot give the size ", size,
                   ", which must be above ", std::max<int64_t>(usual - stride, -1), " and below ",
                   usual + stride});
    sizes.push_back(size);
  }
  return sizes;
}

constexpr const char *kWithIndices = "forward_with_indices";

constexpr Class kPools[] = {
    {"MaxPool#d", "kernel_size stride padding dilation ceil_mode", run_max_pool, build_windows,
     kWithIndices},
    {"AdaptiveMaxPool#d", "output_size", run_max_pool, build_adaptive_pool, kWithIndices},
    {"FractionalMaxPool#d", "", run_max_pool, build_fractional_pool, kWithIndices},
    {"MaxUnpool#d", "kernel_size stride padding", nullptr, build_window_tuples, "forward_unpool"},
    {"AvgPool#d", "kernel_size stride padding", run_average_pool,
     [](Layer &self, const ClassArguments &given) {
       (self.dims == 1 ? build_window_tuples : build_windows)(self, given);
     }},
    {"AdaptiveAvgPool#d", "output_size", run_adaptive_average, build_adaptive_pool},
    {"LPPool#d", "norm_type kernel_size stride ceil_mode", run_power_pool, build_power_pool},
};

} // namespace

Classes pooling_classes() {
  return kPools;
}

TwoTensors module_forward_with_indices(const Module &self, const Tensor &input) {
  Running run(self, kWithIndices, input);
  auto [output, indices] = locate_any_maxima(*self, run.input);
  return {run.finish(output), indices};
}

Tensor module_forward_unpool(const Module &self, const Tensor &input, const Tensor &indices,
                             at::OptionalIntArrayRef output_size) {
  const Layer &layer = *self;
  Running run(self, "forward_unpool", input);
  const Tensor &x = run.input;
  layer.require_dims(x, layer.dims + 1, layer.dims + 2);
  at::DimVector size = unpooled_size(layer, x, output_size);
  if (layer.dims == 1)
    return run.finish(
        at::max_unpool2d(x.unsqueeze(-1), indices.unsqueeze(-1), {size[0], 1}).squeeze(-1));
  if (layer.dims == 2)
    return run.finish(at::max_unpool2d(x, indices, size));
  return run.finish(
      at::max_unpool3d(x, indices, size, layer.sizes("stride"), layer.sizes("padding")));
}

} // namespace atb::nn
