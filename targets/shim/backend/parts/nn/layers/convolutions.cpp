// Convolutions, plain and transposed.
#include "../layer.h"

#include <ATen/ops/conv1d.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/conv3d.h>
#include <ATen/ops/conv_transpose1d.h>
#include <ATen/ops/conv_transpose2d.h>
#include <ATen/ops/conv_transpose3d.h>
#include <ATen/ops/pad.h>

namespace atb::nn {
namespace {

bool pads_by_name(const Layer &self) {
  return self.setting("padding").kind == Setting::kText;
}

// The two sides of each dimension, from the last, for a padding that is not of zeros.
void plan_edges(Layer &self) {
  std::vector<int64_t> edges;
  for (int64_t d = self.dims - 1; d >= 0; d--) {
    int64_t total = 0;
    if (!pads_by_name(self))
      total = 2 * self.sizes("padding")[d];
    else if (self.text("padding") == "same")
      total = self.sizes("dilation")[d] * (self.sizes("kernel_size")[d] - 1);
    edges.push_back(total / 2);
    edges.push_back(total - total / 2);
  }
  self.set_sizes("edges", edges);
}

void build_convolution(Layer &self, const ClassArguments &given) {
  bool transposed = self.has("output_padding");
  int64_t in = self.count("in_channels"), out = self.count("out_channels");
  int64_t groups = self.positive("groups");
  if (in % groups || out % groups)
    reject({in % groups ? "in_channels is " : "out_channels is ", in % groups ? in : out,
            ", which is no multiple of ", groups, " groups"});
  if (transposed)
    self.choice("padding_mode", {"zeros"});
  else
    self.choice("padding_mode", {"zeros", "reflect", "replicate", "circular"});
  for (const char *name : {"kernel_size", "stride", "dilation", "output_padding"})
    self.repeat_as_tuple(name, self.dims);
  if (self.setting("padding").kind == Setting::kInteger)
    self.set_sizes("padding", {self.integer("padding")});
  if (!pads_by_name(self))
    self.repeat_as_tuple("padding", self.dims);
  else if (self.choice("padding", {"valid", "same"}) == 1)
    for (int64_t stride : self.sizes("stride"))
      if (stride != 1)
        reject({"the padding \"same\" needs a stride of 1, not ", self.sizes("stride")});
  plan_edges(self);

  std::vector<int64_t> shape{transposed ? in : out, (transposed ? out : in) / groups};
  for (int64_t size : self.sizes("kernel_size"))
    shape.push_back(size);
  self.new_parameter("weight", shape, given);
  if (self.flag("bias"))
    self.new_parameter("bias", {out}, given);
  init_weight_and_bias(self);
}

template <class Padding> Tensor convolve(const Layer &self, const Tensor &x, Padding padding) {
  const Tensor &weight = self.tensor("weight");
  MaybeTensor bias = self.maybe("bias");
  at::IntArrayRef stride = self.sizes("stride"), dilation = self.sizes("dilation");
  int64_t groups = self.integer("groups");
  if (self.dims == 1)
    return at::conv1d(x, weight, bias, stride, padding, dilation, groups);
  if (self.dims == 2)
    return at::conv2d(x, weight, bias, stride, padding, dilation, groups);
  return at::conv3d(x, weight, bias, stride, padding, dilation, groups);
}

Tensor run_convolution(const Layer &self, Input x) {
  constexpr int64_t kNoPadding[] = {0, 0, 0};
  const std::string &mode = self.text("padding_mode");
  if (mode != "zeros")
    return convolve(self, at::pad(x, self.sizes("edges"), mode),
                    at::IntArrayRef(kNoPadding, self.dims));
  if (pads_by_name(self))
    return convolve(self, x, StringView(self.text("padding")));
  return convolve(self, x, self.sizes("padding"));
}

Tensor convolve_transposed(const Layer &self, const Tensor &x, at::IntArrayRef extra) {
  const Tensor &weight = self.tensor("weight");
  MaybeTensor bias = self.maybe("bias");
  at::IntArrayRef stride = self.sizes("stride"), padding = self.sizes("padding");
  at::IntArrayRef dilation = self.sizes("dilation");
  int64_t groups = self.integer("groups");
  if (self.dims == 1)
    return at::conv_transpose1d(x, weight, bias, stride, padding, extra, groups, dilation);
  if (self.dims == 2)
    return at::conv_transpose2d(x, weight, bias, stride, padding, extra, groups, dilation);
  return at::conv_transpose3d(x, weight, bias, stride, padding, extra, groups, dilation);
}

Tensor run_transposed(const Layer &self, Input x) {
  return convolve_transposed(self, x, self.sizes("output_padding"));
}

constexpr Class kConvolutions[] = {
    {"Conv#d",
     "$in_channels $out_channels kernel_size stride padding?0 dilation?1 groups?1 bias?True "
     "padding_mode?zeros",
     run_convolution, build_convolution},
    {"ConvTranspose#d",
     "$in_channels $out_channels kernel_size stride padding?0 dilation?1 output_padding?0 groups?1 "
     "bias?True",
     run_transposed, build_convolution, "forward_to_size"},
};

} // namespace

Classes convolution_classes() {
  return kConvolutions;
}

Tensor module_forward_to_size(const Module &self, const Tensor &input,
                              at::IntArrayRef output_size) {
  const Layer &layer = *self;
  Running run(self, "forward_to_size", input);
  const Tensor &x = run.input;
  layer.require_dims(x, layer.dims + 1, layer.dims + 2);
  int64_t leading = x.dim() - layer.dims;
  if (static_cast<int64_t>(output_size.size()) == x.dim())
    output_size = output_size.slice(leading);
  if (static_cast<int64_t>(output_size.size()) != layer.dims)
    layer.refuse({"output_size needs ", layer.dims, " or ", x.dim(), " items, not ", output_size});
  std::vector<int64_t> extra;
  for (int64_t d = 0; d < layer.dims; d++) {
    int64_t stride = layer.sizes("stride")[d];
    int64_t least = (x.size(leading + d) - 1) * stride - 2 * layer.sizes("padding")[d] +
                    layer.sizes("dilation")[d] * (layer.sizes("kernel_size")[d] - 1) + 1;
    if (output_size[d] < least || output_size[d] >= least + stride)
      layer.refuse({"an input of ", x.size(leading + d), " gives a size from ", least, " to ",
                    least + stride - 1, ", not ", output_size[d]});
    extra.push_back(output_size[d] - least);
  }
  return run.finish(convolve_transposed(layer, x, extra));
}

} // namespace atb::nn
