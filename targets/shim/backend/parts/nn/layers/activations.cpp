// Activations, most of which are one operator.
#include "../layer.h"

#include <ATen/ops/celu.h>
#include <ATen/ops/elu.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/glu.h>
#include <ATen/ops/hardsigmoid.h>
#include <ATen/ops/hardswish.h>
#include <ATen/ops/hardtanh.h>
#include <ATen/ops/leaky_relu.h>
#include <ATen/ops/log_sigmoid.h>
#include <ATen/ops/mish.h>
#include <ATen/ops/relu.h>
#include <ATen/ops/rrelu.h>
#include <ATen/ops/selu.h>
#include <ATen/ops/sigmoid.h>
#include <ATen/ops/silu.h>
#include <ATen/ops/softplus.h>
#include <ATen/ops/softshrink.h>
#include <ATen/ops/tanh.h>
#include <ATen/ops/threshold.h>

namespace atb::nn {
namespace {

bool in_place(const Layer &self) {
  return self.flag("inplace");
}

template <Tensor (*Plain)(const Tensor &)> Tensor run_plain(const Layer &, Input x) {
  return Plain(x);
}

template <Tensor (*Plain)(const Tensor &), Tensor &(*InPlace)(Tensor &)>
Tensor run_either(const Layer &self, Input x) {
  return in_place(self) ? InPlace(x) : Plain(x);
}

Tensor clamp_between(const Layer &self, Input x, double low, double high) {
  return in_place(self) ? at::hardtanh_(x, low, high) : at::hardtanh(x, low, high);
}

void build_hardtanh(Layer &self, const ClassArguments &) {
  if (self.real("max_val") <= self.real("min_val"))
    reject({"max_val is ", self.real("max_val"), ", which is not above min_val, ",
            self.real("min_val")});
}

Tensor run_leaky_relu(const Layer &self, Input x) {
  double slope = self.real("negative_slope");
  return in_place(self) ? at::leaky_relu_(x, slope) : at::leaky_relu(x, slope);
}

Tensor run_rrelu(const Layer &self, Input x) {
  double lower = self.real("lower"), upper = self.real("upper");
  bool training = self.training;
  Drawing drawing(training);
  return in_place(self) ? at::rrelu_(x, lower, upper, training)
                        : at::rrelu(x, lower, upper, training);
}

Tensor run_elu(const Layer &self, Input x) {
  return in_place(self) ? at::elu_(x, self.real("alpha")) : at::elu(x, self.real("alpha"));
}

Tensor run_celu(const Layer &self, Input x) {
  return in_place(self) ? at::celu_(x, self.real("alpha")) : at::celu(x, self.real("alpha"));
}

Tensor run_threshold(const Layer &self, Input x) {
  double limit = self.real("threshold"), value = self.real("value");
  return in_place(self) ? at::threshold_(x, limit, value) : at::threshold(x, limit, value);
}

void build_prelu(Layer &self, const ClassArguments &given) {
  init_constant(self.new_parameter("weight", {self.count("num_parameters")}, given),
                self.real("init"));
}

int64_t softmax_dim(const Layer &self, const Tensor &x) {
  if (self.has("dim"))
    return self.integer("dim");
  int64_t guess = x.dim() <= 1 || x.dim() == 3 ? 0 : 1;
  warn({self.name, " was given no dim and takes ", guess, ", a guess that PyTorch has deprecated"});
  return guess;
}

Tensor run_softmax2d(const Layer &self, Input x) {
  self.require_dims(x, 3, 4);
  return x.softmax(-3);
}

constexpr Class kActivations[] = {
    {"Identity", "", [](const Layer &, Input x) { return x; }},
    {"ReLU", "inplace?False", run_either<at::relu, at::relu_>},
    {"SELU", "inplace?False", run_either<at::selu, at::selu_>},
    {"SiLU", "inplace?False", run_either<at::silu, at::silu_>},
    {"Mish", "inplace?False", run_either<at::mish, at::mish_>},
    {"Hardsigmoid", "", run_either<at::hardsigmoid, at::hardsigmoid_>},
    {"Hardswish", "", run_either<at::hardswish, at::hardswish_>},
    {"Sigmoid", "", run_plain<at::sigmoid>},
    {"LogSigmoid", "", run_plain<at::log_sigmoid>},
    {"Tanh", "", run_plain<at::tanh>},
    {"Tanhshrink", "", [](const Layer &, Input x) { return x.sub(x.tanh()); }},
    {"Softsign", "", [](const Layer &, Input x) { return x.div(x.abs().add(1)); }},
    {"ReLU6", "inplace?False",
     [](const Layer &self, Input x) { return clamp_between(self, x, 0, 6); }},
    {"Hardtanh", "min_val max_val inplace?False",
     [](const Layer &self, Input x) {
       return clamp_between(self, x, self.real("min_val"), self.real("max_val"));
     },
     build_hardtanh},
    {"LeakyReLU", "negative_slope inplace?False", run_leaky_relu},
    {"RReLU", "lower upper inplace?False", run_rrelu},
    {"PReLU", "num_parameters",
     [](const Layer &self, Input x) { return x.prelu(self.tensor("weight")); }, build_prelu},
    {"ELU", "alpha inplace?False", run_elu},
    {"CELU", "alpha inplace?False", run_celu},
    {"Threshold", "threshold value inplace?False", run_threshold},
    {"GELU", "'approximate",
     [](const Layer &self, Input x) { return at::gelu(x, self.text("approximate")); },
     [](Layer &self, const ClassArguments &) {
       self.choice("approximate", {"none", "tanh"});
     }},
    {"GLU", "dim", [](const Layer &self, Input x) { return at::glu(x, self.integer("dim")); }},
    {"Hardshrink", "$lambd",
     [](const Layer &self, Input x) { return x.hardshrink(self.real("lambd")); }},
    {"Softshrink", "$lambd",
     [](const Layer &self, Input x) { return at::softshrink(x, self.real("lambd")); }},
    {"Softplus", "beta threshold",
     [](const Layer &self, Input x) {
       return at::softplus(x, self.real("beta"), self.real("threshold"));
     }},
    {"Softmax", "dim", [](const Layer &self, Input x) { return x.softmax(softmax_dim(self, x)); }},
    {"Softmin", "dim",
     [](const Layer &self, Input x) { return x.neg().softmax(softmax_dim(self, x)); }},
    {"LogSoftmax", "dim",
     [](const Layer &self, Input x) { return x.log_softmax(softmax_dim(self, x)); }},
    {"Softmax2d", "", run_softmax2d},
};

} // namespace

Classes activation_classes() {
  return kActivations;
}

} // namespace atb::nn
