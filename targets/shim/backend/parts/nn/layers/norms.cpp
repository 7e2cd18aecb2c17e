// Normalisation.
#include "../layer.h"

#include <ATen/Context.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/avg_pool3d.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/group_norm.h>
#include <ATen/ops/instance_norm.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/pad.h>
#include <ATen/ops/zeros.h>

#if ATB_LIBTORCH_AT_LEAST(2, 4)
#include <ATen/ops/rms_norm.h>
#endif

#include <limits>

namespace atb::nn {
namespace {

constexpr int64_t kAnyDims = INT64_MAX;

bool uses_cudnn() {
  return at::globalContext().userEnabledCuDNN();
}

void make_affine(Layer &self, const char *switch_name, at::IntArrayRef shape,
                 const ClassArguments &given) {
  bool affine = self.flag(switch_name);
  self.set_flag("bias", affine && self.has("bias") && self.flag("bias"));
  if (affine)
    init_ones(self.new_parameter("weight", shape, given));
  if (self.flag("bias"))
    init_zeros(self.new_parameter("bias", shape, given));
}

void build_with_statistics(Layer &self, const ClassArguments &given) {
  int64_t features = self.count("num_features");
  make_affine(self, "affine", {features}, given);
  if (!self.flag("track_running_stats"))
    return;
  self.keep_buffer("running_mean", at::zeros({features}, given.options));
  self.keep_buffer("running_var", at::ones({features}, given.options));
  self.keep_buffer("num_batches_tracked", at::zeros({}, given.options.dtype(at::kLong)));
}

int64_t positions_in(const Tensor &x) {
  int64_t product = 1;
  for (int64_t size : x.sizes().slice(2))
    product *= size;
  return product;
}

void require_spread(const Layer &self, int64_t values, const Tensor &x) {
  if (values == 1)
    self.refuse({"a variance needs more than 1 value, but the input has the shape ", x.sizes()});
}

void check_batch(const Layer &self, const Tensor &x, bool measures) {
  double eps = self.real("eps");
  if (measures)
    require_spread(self, x.size(0) * positions_in(x), x);
  if (measures ? eps <= 0 : eps < 0)
    self.refuse({"eps must be positive, not ", eps});
}

Tensor normalize_batch(const Layer &self, const Tensor &x, bool measures, double momentum) {
  return at::batch_norm(x, self.maybe("weight"), self.maybe("bias"), self.maybe("running_mean"),
                        self.maybe("running_var"), measures, momentum, self.real("eps"),
                        uses_cudnn());
}

Tensor run_batch_norm(const Layer &self, Input x) {
  self.require_dims(x, self.dims == 1 ? 2 : self.dims + 2, self.dims + 2);
  bool training = self.training, tracks = self.flag("track_running_stats");
  double momentum = self.has("momentum") ? self.real("momentum") : 0;
  check_batch(self, x, training || !tracks);
  if (training && tracks) {
    const Tensor &batches = self.tensor("num_batches_tracked").add_(1);
    if (!self.has("momentum"))
      momentum = 1 / batches.item<double>();
  }
  return normalize_batch(self, x, training || !tracks, momentum);
}

Tensor apply_batch_norm(const Layer &self, Input x) {
  self.require_dims(x, 2, kAnyDims);
  check_batch(self, x, self.training);
  return normalize_batch(self, x, self.training, self.real("momentum"));
}

Tensor normalize_instances(const Layer &self, const Tensor &x, bool measures) {
  if (measures)
    require_spread(self, positions_in(x), x);
  return at::instance_norm(x, self.maybe("weight"), self.maybe("bias"), self.maybe("running_mean"),
                           self.maybe("running_var"), measures,
                           self.has("momentum") ? self.real("momentum") : 0, self.real("eps"),
                           uses_cudnn());
}

Tensor apply_instance_norm(const Layer &self, Input x) {
  self.require_dims(x, 2, kAnyDims);
  return normalize_instances(self, x, self.flag("use_input_stats"));
}

Tensor run_instance_norm(const Layer &self, Input x) {
  self.require_dims(x, self.dims + 1, self.dims + 2);
  bool batched = x.dim() == self.dims + 2;
  if (!batched)
    x = x.unsqueeze(0);
  int64_t features = self.integer("num_features");
  if (x.size(1) != features) {
    std::string problem =
        format_text({"it has ", features, " features, but the input has ", x.size(1)});
    if (self.flag("affine"))
      self.refuse({problem});
    warn({self.name, ": ", problem});
  }
  Tensor y = normalize_instances(self, x, self.training || !self.flag("track_running_stats"));
  return batched ? y : y.squeeze(0);
}

void build_group_norm(Layer &self, const ClassArguments &given) {
  int64_t channels = self.count("num_channels"), groups = self.positive("num_groups");
  if (channels % groups)
    reject({"num_channels is ", channels, ", which is no multiple of ", groups, " groups"});
  make_affine(self, "affine", {channels}, given);
}

Tensor run_group_norm(const Layer &self, Input x) {
  self.require_dims(x, 2, kAnyDims);
  int64_t groups = self.positive("num_groups");
  require_spread(self, x.size(0) * x.size(1) / groups * positions_in(x), x);
  return at::group_norm(x, groups, self.maybe("weight"), self.maybe("bias"), self.real("eps"),
                        uses_cudnn());
}

void build_over_shape(Layer &self, const ClassArguments &given) {
  std::vector<int64_t> shape = self.sizes("normalized_shape").vec();
  self.set_sizes("normalized_shape", shape);
  make_affine(self, "elementwise_affine", shape, given);
}

Tensor run_layer_norm(const Layer &self, Input x) {
  return at::layer_norm(x, self.sizes("normalized_shape"), self.maybe("weight"), self.maybe("bias"),
                        self.real("eps"), uses_cudnn());
}

Tensor run_rms_norm(const Layer &self, Input x) {
  at::IntArrayRef shape = self.sizes("normalized_shape");
  Optional<double> eps = self.has("eps") ? self.real("eps") : Optional<double>();
#if ATB_LIBTORCH_AT_LEAST(2, 4)
  return at::rms_norm(x, shape, self.maybe("weight"), eps);
#else
  auto count = static_cast<int64_t>(shape.size());
  if (!count || x.dim() < count || x.sizes().slice(x.dim() - count) != shape)
    self.refuse({"the input's shape must end in ", shape, ", but is ", x.sizes()});
  std::vector<int64_t> last;
  for (int64_t d = -count; d < 0; d++)
    last.push_back(d);
  Tensor wide = x.to(c10::promoteTypes(x.scalar_type(), at::kFloat));
  double least = wide.scalar_type() == at::kDouble ? std::numeric_limits<double>::epsilon()
                                                   : std::numeric_limits<float>::epsilon();
  Tensor y = wide.mul(wide.pow(2).mean(last, true).add(eps.value_or(least)).rsqrt());
  return (self.maybe("weight") ? y.mul(self.tensor("weight")) : y).type_as(x);
#endif
}

// The mean over neighbouring channels is an average pooling, with the channels as a height.
Tensor run_local_response_norm(const Layer &self, Input x) {
  self.require_dims(x, 3, kAnyDims);
  if (!x.numel())
    return x;
  int64_t size = self.integer("size"), before = size / 2, after = (size - 1) / 2;
  Tensor energy = x.mul(x);
  if (x.dim() == 3) {
    energy = at::pad(energy.unsqueeze(1), {0, 0, before, after});
    energy = at::avg_pool2d(energy, {size, 1}, 1).squeeze(1);
  } else {
    energy = energy.reshape({x.size(0), 1, x.size(1), x.size(2), -1});
    energy = at::pad(energy, {0, 0, 0, 0, before, after});
    energy = at::avg_pool3d(energy, {size, 1, 1}, 1).reshape(x.sizes());
  }
  return x.div(energy.mul(self.real("alpha")).add(self.real("k")).pow(self.real("beta")));
}

constexpr const char *kWithStatistics =
    "$num_features eps momentum affine bias track_running_stats";

constexpr Class kNorms[] = {
    {"BatchNorm#d", kWithStatistics, run_batch_norm, build_with_statistics},
    {"InstanceNorm#d", kWithStatistics, run_instance_norm, build_with_statistics},
    // These two are only for the functions of those names.
    {"batch_norm", "", apply_batch_norm},
    {"instance_norm", "", apply_instance_norm},
    {"GroupNorm", "$num_groups $num_channels eps affine bias", run_group_norm, build_group_norm},
    {"LayerNorm", "$normalized_shape eps elementwise_affine bias", run_layer_norm,
     build_over_shape},
    {"RMSNorm", "$normalized_shape eps elementwise_affine", run_rms_norm, build_over_shape},
    {"LocalResponseNorm", "$size alpha beta k", run_local_response_norm,
     [](Layer &self, const ClassArguments &) { self.positive("size"); }},
};

} // namespace

Classes norm_classes() {
  return kNorms;
}

} // namespace atb::nn
