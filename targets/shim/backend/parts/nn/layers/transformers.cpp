// The transformer's layers and stacks, which only run their children.
#include "../../../functions/helpers.h"
#include "../layer.h"

#include <ATen/ops/full.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/ones_like.h>

#include <cmath>

namespace atb::nn {
namespace {

struct Masks {
  MaybeTensor attention, padding;
  bool causal;
};

Module make_layer_norm(const Layer &self, const ClassArguments &given) {
  Settings settings;
  settings.set_sizes("normalized_shape", {self.count("d_model")})
      .set_real("eps", self.real("layer_norm_eps"));
  settings.set_flag("elementwise_affine", true).set_flag("bias", self.flag("bias"));
  return make_layer("LayerNorm", settings, {given.options});
}

// A decoder's layer has a second attention, and so one more norm and dropout.
void build_block(Layer &self, const ClassArguments &given, int attentions) {
  self.choice("activation", {"relu", "gelu"});
  int64_t width = self.positive("d_model"), inner = self.count("dim_feedforward");
  Settings attention = self, dropout;
  attention.set_integer("embed_dim", width).set_integer("num_heads", self.positive("nhead"));
  attention.set_flag("add_bias_kv", false).set_flag("add_zero_attn", false);
  dropout.set_real("p", self.probability("dropout")).set_flag("inplace", false);
  for (int i = 0; i < attentions; i++)
    adopt(self, i ? "multihead_attn" : "self_attn",
          make_layer("MultiheadAttention", attention, {given.options}));
  adopt(self, "linear1", make_linear(width, inner, self.flag("bias"), given));
  adopt(self, "dropout", make_layer("Dropout", dropout));
  adopt(self, "linear2", make_linear(inner, width, self.flag("bias"), given));
  for (int i = 1; i <= attentions + 1; i++)
    adopt(self, format_text({"norm", i}), make_layer_norm(self, given));
  for (int i = 1; i <= attentions + 1; i++)
    adopt(self, format_text({"dropout", i}), make_layer("Dropout", dropout));
}

Tensor run_child(const Layer &self, const char *name, const Tensor &x) {
  return module_forward(self.child(name), x);
}

Tensor attend(const Layer &self, const char *name, const Tensor &x, const Tensor &source,
              const Masks &masks) {
  return std::get<0>(module_forward_attention(self.child(name), x, source, source, masks.padding,
                                              false, masks.attention, true, masks.causal));
}

// A child called activation stands for a module given as Python's argument of that name.
Tensor feed_forward(const Layer &self, const Tensor &x) {
  Tensor y = run_child(self, "linear1", x);
  if (self.find_child("activation"))
    y = run_child(self, "activation", y);
  else
    y = self.text("activation") == "relu" ? y.relu() : at::gelu(y);
  return run_child(self, "linear2", run_child(self, "dropout", y));
}

// Self-attention, attention to the memory if there is one, and feed-forward, each as a residual.
Tensor run_block(const Layer &self, Tensor x, const Masks &own, const Tensor &memory,
                 const Masks &of_memory) {
  constexpr const char *kNormNames[] = {"norm1", "norm2", "norm3"};
  constexpr const char *kDropoutNames[] = {"dropout1", "dropout2", "dropout3"};
  bool norm_first = self.flag("norm_first");
  int last = memory.defined() ? 2 : 1;
  for (int i = 0; i <= last; i++) {
    Tensor y = norm_first ? run_child(self, kNormNames[i], x) : x;
    y = i == 0     ? attend(self, "self_attn", y, y, own)
        : i < last ? attend(self, "multihead_attn", y, memory, of_memory)
                   : feed_forward(self, y);
    x = x.add(run_child(self, kDropoutNames[i], y));
    if (!norm_first)
      x = run_child(self, kNormNames[i], x);
  }
  return x;
}

void fill_stack(Layer &self, const Module &layer, const Module &norm, const char *method) {
  if (!layer)
    fail(ATB_KIND_HANDLE, "the layer is nil or absent");
  require_method(*layer, method);
  Module layers = make_layer("ModuleList", {});
  for (int64_t i = self.positive("num_layers"); i > 0; i--)
    adopt(*layers, "", module_deep_copy(layer));
  adopt(self, "layers", layers);
  if (norm)
    adopt(self, "norm", norm);
}

template <bool Decodes> void build_stack(Layer &self, const ClassArguments &given) {
  if (given.call)
    fill_stack(self, given.module(Decodes ? "decoder_layer" : "encoder_layer"),
               given.module("norm"), Decodes ? "forward_decoder" : "forward_encoder");
}

bool is_stack(const Layer &self) {
  return self.has("num_layers");
}

Tensor run_stack(const Layer &self, Tensor x,
                 c10::function_ref<Tensor(const Module &, const Tensor &)> run_layer) {
  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a hook may replace the child
  Module layers = self.child("layers");
  x = through_children(layers->claimed(), x, run_layer);
  return self.find_child("norm") ? run_child(self, "norm", x) : x;
}

// A stack looks at the mask if the caller does not say, since a causal one takes faster kernels.
// A recording must serve any mask.
bool is_causal_for(const Layer &self, const MaybeTensor &mask, Optional<bool> said) {
  if (said || !is_stack(self) || !is_given(mask))
    return said.value_or(false);
  if (mask->dim() != 2 || mask->size(0) != mask->size(1) || mask->is_meta() || is_recording())
    return false;
  if (!mask->is_floating_point())
    return mask->equal(at::ones_like(*mask).triu(1));
  return mask->equal(causal_mask(mask->size(0), mask->device(), mask->scalar_type()));
}

Tensor encode(const Layer &self, const Tensor &x, const MaybeTensor &mask,
              const MaybeTensor &padding, Optional<bool> causal) {
  warn_of_mixed_masks(mask, padding);
  Masks masks{additive_mask(self, mask, x), additive_mask(self, padding, x),
              is_causal_for(self, mask, causal)};
  if (!is_stack(self))
    return run_block(self, x, masks, {}, {});
  return run_stack(self, x, [&](const Module &layer, const Tensor &y) {
    return module_forward_encoder(layer, y, masks.attention, masks.padding, masks.causal);
  });
}

Tensor run_encoder(const Layer &self, Input x) {
  return encode(self, x, {}, {}, {});
}

Module make_half(const Layer &self, const ClassArguments &given, bool decodes) {
  const char *method = decodes ? "forward_decoder" : "forward_encoder";
  if (Module custom = given.module(decodes ? "custom_decoder" : "custom_encoder")) {
    require_method(*custom, method);
    return custom;
  }
  Settings settings;
  settings.set_integer("num_layers",
                       self.positive(decodes ? "num_decoder_layers" : "num_encoder_layers"));
  Module stack = make_layer(decodes ? "TransformerDecoder" : "TransformerEncoder", settings);
  Module layer = make_layer(decodes ? "TransformerDecoderLayer" : "TransformerEncoderLayer", self,
                            {given.options});
  fill_stack(*stack, layer, make_layer_norm(self, given), method);
  return stack;
}

void build_transformer(Layer &self, const ClassArguments &given) {
  adopt(self, "encoder", make_half(self, given, false));
  adopt(self, "decoder", make_half(self, given, true));
  for (const Child &half : self.children)
    for (const Tensor &parameter : module_parameters(half.module, true))
      if (parameter.dim() > 1)
        init_xavier_uniform(parameter, 1, {});
}

constexpr Class kTransformers[] = {
    {"TransformerEncoderLayer", "", run_encoder,
     [](Layer &self, const ClassArguments &given) { build_block(self, given, 1); },
     "forward_encoder"},
    {"TransformerDecoderLayer", "", nullptr,
     [](Layer &self, const ClassArguments &given) { build_block(self, given, 2); },
     "forward_decoder"},
    {"TransformerEncoder", "", run_encoder, build_stack<false>, "forward_encoder"},
    {"TransformerDecoder", "", nullptr, build_stack<true>, "forward_decoder"},
    {"Transformer", "", nullptr, build_transformer, "forward_transformer"},
};

} // namespace

Classes transformer_classes() {
  return kTransformers;
}

Tensor causal_mask(int64_t size, Optional<c10::Device> device, Optional<at::ScalarType> dtype) {
  if (device)
    device = runtime::resolve_device(*device);
  return at::full({size, size}, -HUGE_VAL, at::TensorOptions().device(device).dtype(dtype))
      .triu_(1);
}

Tensor module_forward_encoder(const Module &self, const Tensor &src, const MaybeTensor &mask,
                              const MaybeTensor &src_key_padding_mask, Optional<bool> is_causal) {
  Running run(self, "forward_encoder", src);
  return run.finish(encode(*run.module, run.input, mask, src_key_padding_mask, is_causal));
}

Tensor module_forward_decoder(const Module &self, const Tensor &tgt, const Tensor &memory,
                              const MaybeTensor &tgt_mask, const MaybeTensor &memory_mask,
                              const MaybeTensor &tgt_key_padding_mask,
                              const MaybeTensor &memory_key_padding_mask,
                              Optional<bool> tgt_is_causal, bool memory_is_causal) {
  Running run(self, "forward_decoder", tgt);
  const Layer &own = *run.module;
  own.require_dims(memory, 2, 3, "the memory");
  bool causal = is_causal_for(own, tgt_mask, tgt_is_causal);
  if (!is_stack(own))
    return run.finish(run_block(own, run.input, {tgt_mask, tgt_key_padding_mask, causal}, memory,
                                {memory_mask, memory_key_padding_mask, memory_is_causal}));
  return run.finish(run_stack(own, run.input, [&](const Module &layer, const Tensor &x) {
    return module_forward_decoder(layer, x, memory, tgt_mask, memory_mask, tgt_key_padding_mask,
                                  memory_key_padding_mask, causal, memory_is_causal);
  }));
}

Tensor module_forward_transformer(const Module &self, const Tensor &src, const Tensor &tgt,
                                  const MaybeTensor &src_mask, const MaybeTensor &tgt_mask,
                                  const MaybeTensor &memory_mask,
                                  const MaybeTensor &src_key_padding_mask,
                                  const MaybeTensor &tgt_key_padding_mask,
                                  const MaybeTensor &memory_key_padding_mask,
                                  Optional<bool> src_is_causal, Optional<bool> tgt_is_causal,
                                  bool memory_is_causal) {
  const Layer &layer = *self;
  Running run(self, "forward_transformer", src);
  const Tensor &x = run.input;
  layer.require_dims(x, 2, 3, "src");
  layer.require_dims(tgt, x.dim(), x.dim(), "tgt");
  int64_t batch_dim = layer.flag("batch_first") ? 0 : 1, width = layer.integer("d_model");
  if ((x.dim() == 3 && x.size(batch_dim) != tgt.size(batch_dim)) || x.size(-1) != width ||
      tgt.size(-1) != width)
    layer.refuse({"src and tgt need one batch size and ", width, " features, but have the shapes ",
                  x.sizes(), " and ", tgt.sizes()});
  Tensor memory = module_forward_encoder(layer.child("encoder"), x, src_mask, src_key_padding_mask,
                                         src_is_causal);
  return run.finish(module_forward_decoder(
      layer.child("decoder"), tgt, memory, tgt_mask, memory_mask, tgt_key_padding_mask,
      memory_key_padding_mask, tgt_is_causal, memory_is_causal));
}

} // namespace atb::nn
