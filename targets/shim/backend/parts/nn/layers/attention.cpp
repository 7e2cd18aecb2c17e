// MultiheadAttention, by the same operators as Python's when gradients are on.
#include "../layer.h"

#include <ATen/core/IListRef.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/dropout.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/pad.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <ATen/ops/zeros_like.h>

#include <array>
#include <cmath>

namespace atb::nn {
namespace {

// The query, the key and the value, in that order.
using Triple = std::array<Tensor, 3>;

constexpr const char *kOwnProjections[] = {"q_proj_weight", "k_proj_weight", "v_proj_weight"};

std::array<int64_t, 3> widths_of(const Layer &self) {
  int64_t width = self.integer("embed_dim");
  return {width, self.has("kdim") ? self.count("kdim") : width,
          self.has("vdim") ? self.count("vdim") : width};
}

void build_attention(Layer &self, const ClassArguments &given) {
  int64_t width = self.positive("embed_dim"), heads = self.positive("num_heads");
  if (width % heads)
    reject({"a width of ", width, " cannot be split among ", heads, " heads"});
  self.probability("dropout");
  // The order of the random draws is Python's.
  Module out = make_linear(width, width, self.flag("bias"), given);
  out->name = "NonDynamicallyQuantizableLinear";
  adopt(self, "out_proj", out);
  std::array<int64_t, 3> widths = widths_of(self);
  if (widths[1] == width && widths[2] == width)
    init_xavier_uniform(self.new_parameter("in_proj_weight", {3 * width, width}, given), 1, {});
  else
    for (size_t i = 0; i < 3; i++)
      init_xavier_uniform(self.new_parameter(kOwnProjections[i], {width, widths[i]}, given), 1, {});
  if (self.flag("bias")) {
    init_zeros(self.new_parameter("in_proj_bias", {3 * width}, given));
    init_zeros(out->tensor("bias"));
  }
  if (self.flag("add_bias_kv"))
    for (const char *name : {"bias_k", "bias_v"})
      init_xavier_normal(self.new_parameter(name, {1, 1, width}, given), 1, {});
}

// Gives each the shape [length, batch, width]. Those that were one tensor still are.
Triple by_time(const Layer &self, const Triple &given) {
  Triple x;
  for (size_t i = 0; i < 3; i++)
    if (given[i].dim() == 2)
      x[i] = given[i].unsqueeze(1);
    else if (!self.flag("batch_first"))
      x[i] = given[i];
    else if (i && given[i].is_same(given[i - 1]) && given[1].is_same(given[2]))
      x[i] = x[i - 1];
    else
      x[i] = given[i].transpose(1, 0);
  return x;
}

void check_inputs(const Layer &self, const Triple &given) {
  constexpr const char *kNames[] = {"the query", "the key", "the value"};
  self.require_dims(given[0], 2, 3, kNames[0]);
  std::array<int64_t, 3> widths = widths_of(self);
  int64_t dims = given[0].dim(), time = dims == 3 && self.flag("batch_first") ? 1 : 0;
  for (size_t i = 0; i < 3; i++) {
    self.require_dims(given[i], dims, dims, kNames[i]);
    at::DimVector shape(given[0].sizes());
    shape[time] = given[i ? 1 : 0].size(time);
    shape.back() = widths[i];
    self.require_shape(given[i], shape, kNames[i]);
  }
}

// One product for several projections, which are then the items of the result.
Tensor project_together(const Tensor &x, const Tensor &weight, const MaybeTensor &bias,
                        int64_t count) {
  Tensor all = at::linear(x, weight, bias).unflatten(-1, {count, x.size(-1)});
  return all.unsqueeze(0).transpose(0, -2).squeeze(-2).contiguous();
}

Triple project_inputs(const Layer &self, const Triple &x) {
  const Tensor &packed = self.tensor("in_proj_weight"), &bias = self.tensor("in_proj_bias");
  int64_t width = x[0].size(-1);
  if (packed.defined() && x[1].is_same(x[2]) && x[0].is_same(x[1])) {
    Tensor all = project_together(x[0], packed, self.maybe("in_proj_bias"), 3);
    return {all[0], all[1], all[2]};
  }
  bool paired = packed.defined() && x[1].is_same(x[2]);
  at::DimVector rows =
      paired ? at::DimVector{width, 2 * width} : at::DimVector{width, width, width};
  std::vector<Tensor> weights, biases;
  if (packed.defined())
    weights = packed.split_with_sizes(rows);
  else
    for (const char *name : kOwnProjections)
      weights.push_back(self.tensor(name));
  if (bias.defined())
    biases = bias.split_with_sizes(rows);
  auto bias_of = [&](size_t i) { return bias.defined() ? biases[i] : MaybeTensor(); };
  Tensor query = at::linear(x[0], weights[0], bias_of(0));
  if (!paired)
    return {query, at::linear(x[1], weights[1], bias_of(1)),
            at::linear(x[2], weights[2], bias_of(2))};
  Tensor both = project_together(x[1], weights[1], bias_of(1), 2);
  return {query, both[0], both[1]};
}

// Gives each the shape [batch * heads, length, head's width], with the extra keys and values.
Triple split_heads(const Layer &self, Triple x) {
  int64_t batch = x[0].size(1), heads = self.integer("num_heads");
  int64_t width = self.integer("embed_dim") / heads;
  for (size_t i = 0; i < 3; i++) {
    if (i && self.flag("add_bias_kv"))
      x[i] = at::cat({x[i], self.tensor(i == 1 ? "bias_k" : "bias_v").repeat({1, batch, 1})});
    x[i] = x[i].view({x[i].size(0), batch * heads, width}).transpose(0, 1);
    if (i && self.flag("add_zero_attn"))
      x[i] = at::cat({x[i], x[i].new_zeros({batch * heads, 1, width})}, 1);
  }
  return x;
}

// The sum of both masks, for the scores of [batch * heads, queries, keys]. `x` is by time.
MaybeTensor merge_masks(const Layer &self, const Triple &x, bool batched, MaybeTensor mask,
                        const MaybeTensor &padding_mask) {
  int64_t queries = x[0].size(0), batch = x[0].size(1), keys = x[1].size(0);
  int64_t heads = self.integer("num_heads");
  int64_t extra = self.flag("add_bias_kv") + self.flag("add_zero_attn");
  auto widened = [&](const Tensor &part) { return extra ? at::pad(part, {0, extra}) : part; };
  if (mask) {
    self.require_dims(*mask, 2, 3, "the attention mask");
    int64_t shape[] = {batch * heads, queries, keys};
    self.require_shape(*mask, at::IntArrayRef(shape).slice(3 - mask->dim()), "the attention mask");
    mask = widened(mask->dim() == 2 ? mask->unsqueeze(0) : *mask);
  }
  if (!padding_mask)
    return mask;
  int64_t shape[] = {batch, keys};
  self.require_shape(*padding_mask, at::IntArrayRef(shape).slice(batched ? 0 : 1),
                     "the padding mask");
  Tensor each_head = widened(*padding_mask).reshape({batch, 1, 1, keys + extra});
  each_head = each_head.expand({-1, heads, -1, -1}).reshape({batch * heads, 1, keys + extra});
  return mask ? mask->add(each_head) : each_head;
}

Tensor attention_weights(const Triple &x, const MaybeTensor &mask, double dropout) {
  Tensor query = x[0].mul(std::sqrt(1 / static_cast<double>(x[0].size(-1))));
  Tensor keys = x[1].transpose(-2, -1);
  Tensor weights = (mask ? mask->baddbmm(query, keys) : query.bmm(keys)).softmax(-1);
  Drawing drawing(dropout > 0);
  return dropout > 0 ? at::dropout(weights, dropout, true) : weights;
}

// The result is [queries, batch, heads, head's width].
Tensor attend_fused(Triple x, int64_t batch, int64_t heads, MaybeTensor mask, double dropout,
                    bool causal) {
  if (mask)
    mask = mask->size(0) == 1 ? mask->unsqueeze(0) : mask->unflatten(0, {batch, heads});
  for (Tensor &part : x)
    part = part.view({batch, heads, part.size(1), part.size(2)});
  Drawing drawing(dropout > 0);
  return at::scaled_dot_product_attention(x[0], x[1], x[2], mask, dropout, causal)
      .permute({2, 0, 1, 3});
}

constexpr Class kAttention[] = {
    {"MultiheadAttention", "", nullptr, build_attention, "forward_attention"}};

} // namespace

Classes attention_classes() {
  return kAttention;
}

MaybeTensor additive_mask(const Layer &layer, const MaybeTensor &mask, const Tensor &like) {
  if (!is_given(mask))
    return {};
  if (mask->is_floating_point())
    return mask;
  if (mask->scalar_type() != at::kBool)
    layer.refuse({"a mask holds bools or floating-point numbers"});
  return at::zeros_like(*mask, like.scalar_type()).masked_fill_(*mask, -HUGE_VAL);
}

void warn_of_mixed_masks(const MaybeTensor &mask, const MaybeTensor &padding_mask) {
  if (is_given(mask) && is_given(padding_mask) &&
      mask->scalar_type() != padding_mask->scalar_type())
    warn({"the attention mask and the padding mask differ in dtype, which PyTorch has deprecated"});
}

std::tuple<Tensor, MaybeTensor>
module_forward_attention(const Module &self, const Tensor &query, const Tensor &key,
                         const Tensor &value, const MaybeTensor &key_padding_mask,
                         bool need_weights, const MaybeTensor &attn_mask, bool average_attn_weights,
                         bool is_causal) {
  const Layer &layer = *self;
  Running run(self, "forward_attention", query);
  Triple given{run.input, key, value};
  check_inputs(layer, given);
  if (is_causal && !is_given(attn_mask))
    layer.refuse(
        {"is_causal only says that the attention mask is causal, so pass the one of causal_mask"});
  warn_of_mixed_masks(attn_mask, key_padding_mask);
  // The fused kernels apply a causal mask by themselves, if it is the only one.
  bool causal = is_causal && !is_given(key_padding_mask) && !need_weights,
       batched = run.input.dim() == 3;
  Triple x = by_time(layer, given);
  MaybeTensor mask =
      merge_masks(layer, x, batched, causal ? MaybeTensor() : additive_mask(layer, attn_mask, x[0]),
                  additive_mask(layer, key_padding_mask, x[0]));
  int64_t queries = x[0].size(0), batch = x[0].size(1), heads = layer.integer("num_heads");
  double dropout = layer.training ? layer.real("dropout") : 0;
  x = split_heads(layer, project_inputs(layer, x));

  Tensor y;
  MaybeTensor weights;
  if (need_weights) {
    Tensor all = attention_weights(x, mask, dropout);
    y = all.bmm(x[2]).transpose(0, 1);
    all = all.view({batch, heads, queries, all.size(-1)});
    all = average_attn_weights ? all.mean(1) : all;
    weights = batched ? all : all.squeeze(0);
  } else {
    y = attend_fused(x, batch, heads, mask, dropout, causal);
  }
  y = module_forward(layer.child("out_proj"), y.reshape({queries * batch, run.input.size(-1)}));
  y = y.view({queries, batch, y.size(-1)});
  y = !batched ? y.squeeze(1) : layer.flag("batch_first") ? y.transpose(1, 0) : y;
  return {run.finish(y), weights};
}

} // namespace atb::nn
