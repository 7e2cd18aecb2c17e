// torch.nn.functional. Most of its functions do what a class does, so a call makes a layer of that
// class, with the arguments as its settings and its tensors, and runs it once.
#include "functional.h"

#include "layer.h"

#include <ATen/ops/affine_grid_generator.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/grid_sampler.h>
#include <ATen/ops/linalg_vector_norm.h>
#include <ATen/ops/pad.h>
#include <ATen/ops/zeros_like.h>

#include <cstring>

namespace atb::nn {

Tensor normalized(const Tensor &input, double p, int64_t dim, double eps) {
  return input.div(at::linalg_vector_norm(input, p, dim, true).clamp_min(eps).expand_as(input));
}

} // namespace atb::nn

namespace atb::functional {
namespace {

using at::Tensor;

struct Twin {
  const char *function, *layer; // with # as in Class::name
  bool is_built = true;         // false for a class that would make tensors of its own
};

constexpr Twin kTwins[] = {
    {"adaptive_avg_pool#d", "AdaptiveAvgPool#d"},
    {"adaptive_max_pool#d", "AdaptiveMaxPool#d"},
    {"adaptive_max_pool#d_with_indices", "AdaptiveMaxPool#d"},
    {"alpha_dropout", "AlphaDropout"},
    {"batch_norm", "batch_norm"},
    {"binary_cross_entropy", "BCELoss"},
    {"binary_cross_entropy_with_logits", "BCEWithLogitsLoss"},
    {"celu", "CELU"},
    {"cosine_embedding_loss", "CosineEmbeddingLoss"},
    {"cross_entropy", "CrossEntropyLoss"},
    {"ctc_loss", "CTCLoss"},
    {"dropout", "Dropout"},
    {"dropout#d", "Dropout#d"},
    {"elu", "ELU"},
    {"embedding", "Embedding", false},
    {"embedding_bag", "EmbeddingBag", false},
    {"feature_alpha_dropout", "FeatureAlphaDropout"},
    {"fold", "Fold"},
    {"fractional_max_pool#d", "FractionalMaxPool#d"},
    {"fractional_max_pool#d_with_indices", "FractionalMaxPool#d"},
    {"gaussian_nll_loss", "GaussianNLLLoss"},
    {"glu", "GLU"},
    {"group_norm", "GroupNorm", false},
    {"hardsigmoid", "Hardsigmoid"},
    {"hardswish", "Hardswish"},
    {"hardtanh", "Hardtanh"},
    {"hinge_embedding_loss", "HingeEmbeddingLoss"},
    {"huber_loss", "HuberLoss"},
    {"instance_norm", "instance_norm"},
    {"interpolate", "Upsample"},
    {"kl_div", "KLDivLoss"},
    {"l1_loss", "L1Loss"},
    {"layer_norm", "LayerNorm", false},
    {"leaky_relu", "LeakyReLU"},
    {"local_response_norm", "LocalResponseNorm"},
    {"log_softmax", "LogSoftmax"},
    {"lp_pool#d", "LPPool#d"},
    {"margin_ranking_loss", "MarginRankingLoss"},
    {"max_pool#d", "MaxPool#d"},
    {"max_pool#d_with_indices", "MaxPool#d"},
    {"max_unpool#d", "MaxUnpool#d"},
    {"mish", "Mish"},
    {"mse_loss", "MSELoss"},
    {"multi_margin_loss", "MultiMarginLoss"},
    {"multilabel_margin_loss", "MultiLabelMarginLoss"},
    {"multilabel_soft_margin_loss", "MultiLabelSoftMarginLoss"},
    {"nll_loss", "NLLLoss"},
    {"poisson_nll_loss", "PoissonNLLLoss"},
    {"relu", "ReLU"},
    {"relu6", "ReLU6"},
    {"rms_norm", "RMSNorm", false},
    {"rrelu", "RReLU"},
    {"selu", "SELU"},
    {"sigmoid", "Sigmoid"},
    {"silu", "SiLU"},
    {"smooth_l1_loss", "SmoothL1Loss"},
    {"soft_margin_loss", "SoftMarginLoss"},
    {"softmax", "Softmax"},
    {"softmin", "Softmin"},
    {"softsign", "Softsign"},
    {"tanh", "Tanh"},
    {"tanhshrink", "Tanhshrink"},
    {"threshold", "Threshold"},
    {"triplet_margin_loss", "TripletMarginLoss"},
    {"triplet_margin_with_distance_loss", "TripletMarginWithDistanceLoss"},
    {"unfold", "Unfold"},
};

struct Found {
  const nn::Class *kind;
  int64_t dims;
  bool is_built;
};

std::string with_dims(std::string pattern, char dims) {
  std::replace(pattern.begin(), pattern.end(), '#', dims);
  return pattern;
}

const Found &twin_of(std::string_view function) {
  using Table = std::map<std::string, Found, std::less<>>;
  static const Table &table = *[] {
    auto *all = new Table;
    for (const Twin &twin : kTwins)
      for (char dims : {'1', '2', '3'}) {
        Found &found = (*all)[with_dims(twin.function, dims)];
        found.kind = &nn::class_called(with_dims(twin.layer, dims), found.dims);
        found.is_built = twin.is_built;
      }
    return all;
  }();
  auto found = table.find(function);
  if (found == table.end())
    fail(ATB_KIND_NOT_IMPLEMENTED, "the function is declared, but has no row in a table");
  return found->second;
}

// A tensor of one of these names is the layer's own.
bool is_member_name(std::string_view name) {
  return name == "weight" || name == "bias" || name == "pos_weight" || name == "running_mean" ||
         name == "running_var" || name == "_random_samples";
}

struct Application {
  explicit Application(Call &call) {
    std::string_view name = call.function().name + strlen("functional.");
    const Found &twin = twin_of(name);
    layer = std::make_shared<nn::Layer>(*twin.kind, name);
    layer->is_for_one_call = true;
    layer->dims = twin.dims;
    layer->read_all(call);
    layer->training = !layer->has("training") || layer->flag("training");
    read_tensors(call);
    if (twin.is_built && twin.kind->build)
      twin.kind->build(*layer, {{}, call.has("distance_function") ? &call : nullptr});
  }

  // The inputs are the first argument, and for a loss all those that have no default.
  void read_tensors(Call &call) {
    const atb_function &function = call.function();
    const char *names = function.parameters;
    for (int i = 0; i < function.parameter_count; i++) {
      std::string_view name(names, strcspn(names, " "));
      names += name.size() + 1;
      Any given{&call, call.argument(i)};
      if (!i || (layer->kind.combine && function.defaults[i].tag == ATB_OMITTED))
        inputs.push_back(as<Tensor>(given));
      else if (is_member_name(name) && !is_none(given.value))
        layer->buffers.push_back({std::string(name), as<Tensor>(given)});
    }
  }

  nn::Module layer;
  c10::SmallVector<Tensor, 4> inputs;
};

} // namespace

Tensor apply_layer(Call &call) {
  Application given(call);
  const nn::Module &layer = given.layer;
  Tensor &x = given.inputs[0];
  if (call.has("dtype"))
    x = x.to(as<Optional<at::ScalarType>>(call.named("dtype")).value_or(x.scalar_type()));
  if (call.has("indices"))
    return nn::module_forward_unpool(layer, x, as<Tensor>(call.named("indices")),
                                     as<at::OptionalIntArrayRef>(call.named("output_size")));
  if (call.has("offsets"))
    return nn::module_forward_bags(layer, x, as<nn::MaybeTensor>(call.named("offsets")),
                                   as<nn::MaybeTensor>(call.named("per_sample_weights")));
  return layer->kind.forward ? nn::module_forward(layer, x)
                             : nn::combine(layer, layer->kind.method, given.inputs);
}

nn::TwoTensors apply_with_indices(Call &call) {
  Application given(call);
  return nn::module_forward_with_indices(given.layer, given.inputs[0]);
}

Tensor normalize(const Tensor &input, double p, int64_t dim, double eps) {
  return nn::normalized(input, p, dim, eps);
}

Tensor gumbel_softmax(const Tensor &logits, double tau, bool hard, int64_t dim) {
  Tensor noise = at::empty_like(logits, at::MemoryFormat::Contiguous);
  {
    Drawing drawing;
    noise.exponential_();
  }
  Tensor soft = logits.add(noise.log().neg()).div(tau).softmax(dim);
  if (!hard)
    return soft;
  // The value is the one-hot vector's, and the gradient the soft one's.
  Tensor chosen = at::zeros_like(logits, at::MemoryFormat::Contiguous);
  chosen.scatter_(dim, std::get<1>(soft.max(dim, true)), 1.0);
  return chosen.sub(soft.detach()).add(soft);
}

Tensor pad(const Tensor &input, at::IntArrayRef amounts, const std::string &mode,
           Optional<double> value) {
  return at::pad(input, amounts, mode, value);
}

Tensor grid_sample(const Tensor &input, const Tensor &grid, const std::string &mode,
                   const std::string &padding_mode, bool align_corners) {
  nn::Settings modes;
  modes.set_text("mode", mode).set_text("padding_mode", padding_mode);
  return at::grid_sampler(input, grid, modes.choice("mode", {"bilinear", "nearest", "bicubic"}),
                          modes.choice("padding_mode", {"zeros", "border", "reflection"}),
                          align_corners);
}

Tensor affine_grid(const Tensor &theta, at::IntArrayRef size, bool align_corners) {
  auto dims = static_cast<int64_t>(size.size()) - 2;
  if ((dims != 2 && dims != 3) || *std::min_element(size.begin(), size.end()) <= 0)
    nn::reject({"size needs 4 or 5 positive items, not ", size});
  if (!theta.is_floating_point() || theta.dim() != 3 || theta.size(1) != dims ||
      theta.size(2) != dims + 1)
    nn::reject(
        {"theta needs floats of the shape [N, ", dims, ", ", dims + 1, "], not ", theta.sizes()});
  return at::affine_grid_generator(theta, size, align_corners);
}

} // namespace atb::functional
