// Linear, and the layers of two inputs.
#include "../layer.h"

#include <ATen/ops/bilinear.h>
#include <ATen/ops/cosine_similarity.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/pairwise_distance.h>

#include <cmath>

namespace atb::nn {
namespace {

void build_linear(Layer &self, const ClassArguments &given) {
  int64_t in = self.count("in_features"), out = self.count("out_features");
  self.new_parameter("weight", {out, in}, given);
  if (self.flag("bias"))
    self.new_parameter("bias", {out}, given);
  init_weight_and_bias(self);
}

Tensor run_linear(const Layer &self, Input x) {
  return at::linear(x, self.tensor("weight"), self.maybe("bias"));
}

void build_bilinear(Layer &self, const ClassArguments &given) {
  int64_t first = self.positive("in1_features"), out = self.count("out_features");
  self.new_parameter("weight", {out, first, self.count("in2_features")}, given);
  if (self.flag("bias"))
    self.new_parameter("bias", {out}, given);
  double bound = 1 / std::sqrt(static_cast<double>(first));
  for (const Member &member : self.parameters)
    init_uniform(member.tensor, -bound, bound, {});
}

Tensor run_bilinear(const Layer &self, at::TensorList x) {
  return at::bilinear(x[0], x[1], self.tensor("weight"), self.maybe("bias"));
}

Tensor run_cosine(const Layer &self, at::TensorList x) {
  return at::cosine_similarity(x[0], x[1], self.integer("dim"), self.real("eps"));
}

Tensor run_distance(const Layer &self, at::TensorList x) {
  return at::pairwise_distance(x[0], x[1], self.real("p"), self.real("eps"), self.flag("keepdim"));
}

constexpr Class kLinear[] = {
    {"Linear", "in_features out_features bias", run_linear, build_linear},
    {"Bilinear", "in1_features in2_features out_features bias", nullptr, build_bilinear,
     "forward_pair", run_bilinear},
    {"CosineSimilarity", "", nullptr, nullptr, "forward_pair", run_cosine},
    {"PairwiseDistance", "", nullptr, nullptr, "forward_pair", run_distance},
};

} // namespace

Classes linear_classes() {
  return kLinear;
}

Tensor module_forward_pair(const Module &self, const Tensor &input1, const Tensor &input2) {
  return combine(self, "forward_pair", {input1, input2});
}

} // namespace atb::nn
