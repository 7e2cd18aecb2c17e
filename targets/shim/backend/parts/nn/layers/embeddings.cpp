// Tables of learned vectors.
#include "../layer.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/embedding.h>
#include <ATen/ops/embedding_bag.h>
#include <ATen/ops/embedding_renorm.h>
#include <ATen/ops/empty.h>

namespace atb::nn {
namespace {

// Counted from the start.
Optional<int64_t> padding_row(const Layer &self, int64_t rows) {
  Optional<int64_t> padding = self.maybe_integer("padding_idx");
  if (padding && (*padding < -rows || *padding >= rows))
    reject({"padding_idx is ", *padding, ", but there are ", rows, " embeddings"});
  return padding && *padding < 0 ? *padding + rows : padding;
}

void build_embedding(Layer &self, const ClassArguments &given) {
  int64_t rows = self.count("num_embeddings"), width = self.count("embedding_dim");
  Optional<int64_t> padding = padding_row(self, rows);
  if (padding)
    self.set_integer("padding_idx", *padding);

  Tensor weight = given.tensor("_weight");
  if (weight.defined()) {
    self.require_shape(weight, {rows, width}, "_weight");
  } else {
    weight = at::empty({rows, width}, given.options).normal_();
    if (padding)
      weight.select(0, *padding).zero_();
  }
  self.keep_parameter("weight",
                      as_parameter(weight, !self.has("_freeze") || !self.flag("_freeze")));
}

// Shortens the rows that are looked up, in place.
void limit_norms(const Layer &self, const Tensor &indices) {
  if (!self.has("max_norm"))
    return;
  Tensor table = self.tensor("weight").detach();
  at::embedding_renorm_(table, indices.contiguous(), self.real("max_norm"), self.real("norm_type"));
}

Tensor run_embedding(const Layer &self, Input x) {
  const Tensor &weight = self.tensor("weight");
  self.require_dims(weight, 2, 2, "the weight");
  limit_norms(self, x);
  return at::embedding(weight, x, padding_row(self, weight.size(0)).value_or(-1),
                       self.flag("scale_grad_by_freq"), self.flag("sparse"));
}

enum BagMode { kBagSum, kBagMean, kBagMax };

int64_t bag_mode(const Layer &self) {
  int64_t mode = self.choice("mode", {"sum", "mean", "max"});
  if (mode == kBagMax && (self.flag("scale_grad_by_freq") || self.flag("sparse")))
    reject({"the mode \"max\" goes with neither scale_grad_by_freq nor sparse"});
  return mode;
}

void build_bags(Layer &self, const ClassArguments &given) {
  bag_mode(self);
  build_embedding(self, given);
}

Tensor reduce_bags(const Layer &self, Tensor indices, const MaybeTensor &offsets,
                   MaybeTensor weights) {
  self.require_dims(indices, 1, 2);
  self.require_dims(self.tensor("weight"), 2, 2, "the weight");
  if (is_given(weights)) {
    self.require_shape(*weights, indices.sizes(), "per_sample_weights");
    if (bag_mode(self) != kBagSum)
      self.refuse({"per_sample_weights need the mode \"sum\""});
    weights = weights->reshape(-1);
  }
  bool in_rows = indices.dim() == 2;
  if (in_rows == is_given(offsets))
    self.refuse({in_rows ? "each row of the input is a bag, so there can be no offsets"
                         : "an input of 1 dimension needs offsets, which forward_bags takes"});
  Tensor starts =
      in_rows ? at::arange(0, indices.numel(), indices.size(1), indices.options()) : *offsets;
  self.require_dims(starts, 1, 1, "offsets");
  indices = indices.reshape(-1);
  limit_norms(self, indices);
  return std::get<0>(at::embedding_bag(
      self.tensor("weight"), indices, starts, self.flag("scale_grad_by_freq"), bag_mode(self),
      self.flag("sparse"), weights, !in_rows && self.flag("include_last_offset"),
      self.maybe_integer("padding_idx")));
}

constexpr Class kEmbeddings[] = {
    {"Embedding",
     "$num_embeddings $embedding_dim padding_idx?None max_norm?None norm_type?2.0 "
     "scale_grad_by_freq?False sparse?False",
     run_embedding, build_embedding},
    {"EmbeddingBag",
     "$num_embeddings $embedding_dim max_norm?None norm_type?2.0 scale_grad_by_freq?False 'mode "
     "padding_idx?None",
     [](const Layer &self, Input x) { return reduce_bags(self, x, {}, {}); }, build_bags,
     "forward_bags"},
};

} // namespace

Classes embedding_classes() {
  return kEmbeddings;
}

Tensor module_forward_bags(const Module &self, const Tensor &input, const MaybeTensor &offsets,
                           const MaybeTensor &per_sample_weights) {
  Running run(self, "forward_bags", input);
  return run.finish(reduce_bags(*self, run.input, offsets, per_sample_weights));
}

} // namespace atb::nn
