// Losses. Each function takes the tensors of its method, in order.
#include "../layer.h"

#include <ATen/ExpandUtils.h>
#include <ATen/ops/binary_cross_entropy.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/broadcast_tensors.h>
#include <ATen/ops/cosine_embedding_loss.h>
#include <ATen/ops/cross_entropy_loss.h>
#include <ATen/ops/ctc_loss.h>
#include <ATen/ops/hinge_embedding_loss.h>
#include <ATen/ops/huber_loss.h>
#include <ATen/ops/kl_div.h>
#include <ATen/ops/l1_loss.h>
#include <ATen/ops/log_sigmoid.h>
#include <ATen/ops/margin_ranking_loss.h>
#include <ATen/ops/mse_loss.h>
#include <ATen/ops/multi_margin_loss.h>
#include <ATen/ops/multilabel_margin_loss.h>
#include <ATen/ops/nll_loss_nd.h>
#include <ATen/ops/poisson_nll_loss.h>
#include <ATen/ops/rsub.h>
#include <ATen/ops/smooth_l1_loss.h>
#include <ATen/ops/soft_margin_loss.h>
#include <ATen/ops/triplet_margin_loss.h>
#include <c10/core/GradMode.h>

#include <cmath>

namespace atb::nn {
namespace {

using Tensors = at::TensorList;

// In libtorch's numbers.
int64_t reduction_of(const Layer &self) {
  return self.choice("reduction", {"none", "mean", "sum"});
}

Tensor reduced(const Layer &self, const Tensor &losses) {
  int64_t reduction = reduction_of(self);
  return reduction == at::Reduction::Mean  ? losses.mean()
         : reduction == at::Reduction::Sum ? losses.sum()
                                           : losses;
}

void build_loss(Layer &self, const ClassArguments &given) {
  reduction_of(self);
  for (const char *name : {"weight", "pos_weight"})
    self.keep_buffer(name, given.tensor(name));
}

std::vector<Tensor> broadcast_with_warning(const Layer &self, Tensors x) {
  if (x[0].sizes() != x[1].sizes())
    warn({self.name, " broadcasts an input of ", x[0].sizes(), " against a target of ",
          x[1].sizes(), ", which is seldom what is meant"});
  return at::broadcast_tensors(x);
}

// Only the functions take a weight for each element. Huber's mean does not divide by their sum.
Tensor weighted(const Layer &self, const Tensor &input, const Tensor &losses) {
  const Tensor &weight = self.tensor("weight");
  self.require_shape(weight, input.sizes(), "the weight");
  if (reduction_of(self) == at::Reduction::Mean && !self.has("delta"))
    return losses.mul(weight).sum().div(weight.sum());
  return reduced(self, losses.mul(weight));
}

Tensor absolute_loss(const Layer &self, Tensors given) {
  std::vector<Tensor> x = broadcast_with_warning(self, given);
  if (self.is_for_one_call && self.maybe("weight"))
    return weighted(self, given[0], x[0].sub(x[1]).abs());
  if (self.has("beta") && self.real("beta") != 0)
    return at::smooth_l1_loss(x[0], x[1], reduction_of(self), self.real("beta"));
  return at::l1_loss(x[0], x[1], reduction_of(self));
}

Tensor squared_loss(const Layer &self, Tensors given) {
  std::vector<Tensor> x = broadcast_with_warning(self, given);
  if (self.is_for_one_call && self.maybe("weight"))
    return weighted(self, given[0],
                    self.has("delta")
                        ? at::huber_loss(x[0], x[1], at::Reduction::None, self.real("delta"))
                        : x[0].sub(x[1]).pow(2));
  if (self.has("delta"))
    return at::huber_loss(x[0], x[1], reduction_of(self), self.real("delta"));
  return at::mse_loss(x[0], x[1], reduction_of(self));
}

Tensor cross_entropy(const Layer &self, Tensors x) {
  return at::cross_entropy_loss(x[0], x[1], self.maybe("weight"), reduction_of(self),
                                self.integer("ignore_index"), self.real("label_smoothing"));
}

Tensor likelihood_loss(const Layer &self, Tensors x) {
  return at::nll_loss_nd(x[0], x[1], self.maybe("weight"), reduction_of(self),
                         self.integer("ignore_index"));
}

Tensor binary_loss(const Layer &self, Tensors x) {
  self.require_shape(x[1], x[0].sizes(), "the target");
  MaybeTensor weight = self.maybe("weight");
  if (weight)
    weight = weight->expand(at::infer_size(x[1].sizes(), weight->sizes()));
  return at::binary_cross_entropy(x[0], x[1], weight, reduction_of(self));
}

Tensor binary_loss_of_logits(const Layer &self, Tensors x) {
  self.require_shape(x[1], x[0].sizes(), "the target");
  return at::binary_cross_entropy_with_logits(x[0], x[1], self.maybe("weight"),
                                              self.maybe("pos_weight"), reduction_of(self));
}

void build_divergence(Layer &self, const ClassArguments &) {
  self.choice("reduction", {"none", "mean", "sum", "batchmean"});
}

Tensor divergence(const Layer &self, Tensors x) {
  bool by_batch = self.text("reduction") == "batchmean";
  if (self.text("reduction") == "mean")
    warn({"KLDivLoss's \"mean\" divides by all the elements; the divergence itself is "
          "\"batchmean\""});
  Tensor loss = at::kl_div(x[0], x[1], by_batch ? int64_t{at::Reduction::Sum} : reduction_of(self),
                           self.flag("log_target"));
  return by_batch && x[0].dim() ? loss.div(x[0].size(0)) : loss;
}

Tensor poisson_loss(const Layer &self, Tensors x) {
  return at::poisson_nll_loss(x[0], x[1], self.flag("log_input"), self.flag("full"),
                              self.real("eps"), reduction_of(self));
}

// The variance has the input's shape, but for one size that is 1, or a last that is missing.
Tensor fitted_variance(const Layer &self, const Tensor &input, const Tensor &variance) {
  if (input.dim() && variance.sizes() == input.sizes().slice(0, input.dim() - 1))
    return variance.unsqueeze(-1);
  int64_t others = 0;
  for (int64_t d = 0; d < std::min(input.dim(), variance.dim()); d++)
    others += variance.size(d) == input.size(d) ? 0 : variance.size(d) == 1 ? 1 : 2;
  if (variance.dim() != input.dim() || others > 1)
    self.refuse({"a variance of ", variance.sizes(), " does not fit an input of ", input.sizes()});
  return variance;
}

Tensor gaussian_loss(const Layer &self, Tensors x) {
  self.require_none(x[2].lt(0), {"a variance is negative"});
  Tensor variance = fitted_variance(self, x[0], x[2]).clone();
  {
    // The gradient passes through, as though nothing was clamped.
    c10::AutoGradMode no_grad(false);
    variance.clamp_min_(self.real("eps"));
  }
  Tensor losses = variance.log().add(x[0].sub(x[1]).pow(2).div(variance)).mul(0.5);
  return reduced(self, self.flag("full") ? losses.add_(0.5 * std::log(2 * M_PI)) : losses);
}

Tensor alignment_loss(const Layer &self, Tensors x) {
  return at::ctc_loss(x[0], x[1], x[2], x[3], self.integer("blank"), reduction_of(self),
                      self.flag("zero_infinity"));
}

void build_multi_margin(Layer &self, const ClassArguments &given) {
  build_loss(self, given);
  if (self.integer("p") != 1 && self.integer("p") != 2)
    reject({"argument 'p' must be 1 or 2, not ", self.integer("p")});
  if (self.tensor("weight").defined())
    self.require_dims(self.tensor("weight"), 1, 1, "the weight");
}

Tensor multi_margin(const Layer &self, Tensors x) {
  return at::multi_margin_loss(x[0], x[1], self.integer("p"), self.real("margin"),
                               self.maybe("weight"), reduction_of(self));
}

Tensor labels_loss(const Layer &self, Tensors x) {
  Tensor present = x[1].mul(at::log_sigmoid(x[0]));
  Tensor losses = present.add(at::rsub(x[1], 1).mul(at::log_sigmoid(x[0].neg()))).neg();
  if (self.tensor("weight").defined())
    losses = losses.mul(self.tensor("weight"));
  return reduced(self, losses.sum(x[0].dim() - 1).div(x[0].size(-1)));
}

void require_one_rank(const Layer &self, Tensors x) {
  if (x[0].dim() != x[1].dim() || x[0].dim() != x[2].dim())
    self.refuse({"the tensors need as many dimensions each, but have the shapes ", x[0].sizes(),
                 ", ", x[1].sizes(), " and ", x[2].sizes()});
}

Tensor ranking_loss(const Layer &self, Tensors x) {
  require_one_rank(self, x);
  return at::margin_ranking_loss(x[0], x[1], x[2], self.real("margin"), reduction_of(self));
}

Tensor cosine_loss(const Layer &self, Tensors x) {
  return at::cosine_embedding_loss(x[0], x[1], x[2], self.real("margin"), reduction_of(self));
}

void build_triplet(Layer &self, const ClassArguments &) {
  reduction_of(self);
  if (!(self.real("margin") > 0))
    reject({"argument 'margin' must be positive, not ", self.real("margin")});
}

Tensor triplet_loss(const Layer &self, Tensors x) {
  return at::triplet_margin_loss(x[0], x[1], x[2], self.real("margin"), self.real("p"),
                                 self.real("eps"), self.flag("swap"), reduction_of(self));
}

void build_triplet_with_distance(Layer &self, const ClassArguments &given) {
  build_triplet(self, given);
  Module distance = given.module("distance_function");
  if (!distance)
    distance =
        make_layer("PairwiseDistance",
                   Settings().set_real("p", 2).set_real("eps", 1e-6).set_flag("keepdim", false));
  require_method(*distance, "forward_pair");
  adopt(self, "distance_function", distance);
}

Tensor triplet_loss_with_distance(const Layer &self, Tensors x) {
  require_one_rank(self, x);
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a hook may replace the child
  Module distance = self.child("distance_function");
  Tensor to_positive = module_forward_pair(distance, x[0], x[1]);
  Tensor to_negative = module_forward_pair(distance, x[0], x[2]);
  if (self.flag("swap"))
    to_negative = to_negative.minimum(module_forward_pair(distance, x[1], x[2]));
  return reduced(self, to_positive.add(self.real("margin")).sub(to_negative).clamp_min(0));
}

constexpr Class loss(const char *name, Tensor (*compute)(const Layer &, Tensors),
                     const char *method = "forward_loss",
                     void (*build)(Layer &, const ClassArguments &) = build_loss) {
  return {name, "", nullptr, build, method, compute};
}

constexpr Class kLosses[] = {
    loss("L1Loss", absolute_loss),
    loss("SmoothL1Loss", absolute_loss),
    loss("MSELoss", squared_loss),
    loss("HuberLoss", squared_loss),
    loss("CrossEntropyLoss", cross_entropy),
    loss("NLLLoss", likelihood_loss),
    loss("BCELoss", binary_loss),
    loss("BCEWithLogitsLoss", binary_loss_of_logits),
    loss("KLDivLoss", divergence, "forward_loss", build_divergence),
    loss("PoissonNLLLoss", poisson_loss),
    loss("GaussianNLLLoss", gaussian_loss, "forward_gaussian"),
    loss("CTCLoss", alignment_loss, "forward_ctc"),
    loss("HingeEmbeddingLoss",
         [](const Layer &self, Tensors x) {
           return at::hinge_embedding_loss(x[0], x[1], self.real("margin"), reduction_of(self));
         }),
    loss("SoftMarginLoss",
         [](const Layer &self, Tensors x) {
           return at::soft_margin_loss(x[0], x[1], reduction_of(self));
         }),
    loss("MultiMarginLoss", multi_margin, "forward_loss", build_multi_margin),
    loss("MultiLabelMarginLoss",
         [](const Layer &self, Tensors x) {
           return at::multilabel_margin_loss(x[0], x[1], reduction_of(self));
         }),
    loss("MultiLabelSoftMarginLoss", labels_loss),
    loss("CosineEmbeddingLoss", cosine_loss, "forward_pair_loss"),
    loss("MarginRankingLoss", ranking_loss, "forward_pair_loss"),
    loss("TripletMarginLoss", triplet_loss, "forward_triplet", build_triplet),
    loss("TripletMarginWithDistanceLoss", triplet_loss_with_distance, "forward_triplet",
         build_triplet_with_distance),
};

} // namespace

Classes loss_classes() {
  return kLosses;
}

Tensor module_forward_loss(const Module &self, const Tensor &input, const Tensor &target) {
  return combine(self, "forward_loss", {input, target});
}

Tensor module_forward_pair_loss(const Module &self, const Tensor &input1, const Tensor &input2,
                                const Tensor &target) {
  return combine(self, "forward_pair_loss", {input1, input2, target});
}

Tensor module_forward_triplet(const Module &self, const Tensor &anchor, const Tensor &positive,
                              const Tensor &negative) {
  return combine(self, "forward_triplet", {anchor, positive, negative});
}

Tensor module_forward_gaussian(const Module &self, const Tensor &input, const Tensor &target,
                               const Tensor &variance) {
  return combine(self, "forward_gaussian", {input, target, variance});
}

Tensor module_forward_ctc(const Module &self, const Tensor &log_probs, const Tensor &targets,
                          const Tensor &input_lengths, const Tensor &target_lengths) {
  return combine(self, "forward_ctc", {log_probs, targets, input_lengths, target_lengths});
}

} // namespace atb::nn
