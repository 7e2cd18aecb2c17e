# The functions that torch.nn.functional writes in Python, with its order of arguments and its defaults.
# Those that it takes straight from libtorch, such as linear and conv2d, are operators. The files beside
# this one have the losses and the pooling.
part: nn
namespace: functional
header: parts/nn/functional.h

functions:
  - func: relu(Tensor input, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: replaces each negative element with zero.
    tags: [sized, repeatable]
  - func: relu6(Tensor input, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: clamps each element to between 0 and 6.
    tags: [sized, repeatable]
  - func: leaky_relu(Tensor input, float negative_slope=0.01, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: scales the negative elements down.
    tags: [sized, repeatable]
  - func: rrelu(Tensor input, float lower=0.125, float upper=0.3333333333333333, bool training=False, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: scales the negative elements down, in training each by a random slope.
    tags: [sized, repeatable]
  - func: elu(Tensor input, float alpha=1.0, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: replaces each negative x with alpha * (exp(x) - 1).
    tags: [sized, repeatable]
  - func: celu(Tensor input, float alpha=1.0, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: replaces each negative x with alpha * (exp(x / alpha) - 1).
    tags: [sized, repeatable]
  - func: selu(Tensor input, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: is elu, scaled so that layers keep a mean of 0 and a variance of 1.
    tags: [sized, repeatable]
  - func: silu(Tensor input, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: multiplies each element by its sigmoid.
    tags: [sized, repeatable]
  - func: mish(Tensor input, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: multiplies each element by the tanh of its softplus.
    tags: [sized, repeatable]
  - func: glu(Tensor input, int dim=-1) -> Tensor
    kernel: apply_layer
    doc: multiplies the first half of a dimension by the sigmoid of the second.
    tags: [sized, repeatable]
  - func: sigmoid(Tensor input) -> Tensor
    kernel: apply_layer
    doc: computes 1 / (1 + exp(-x)).
    tags: [sized, repeatable]
  - func: tanh(Tensor input) -> Tensor
    kernel: apply_layer
    doc: takes each element's hyperbolic tangent.
    tags: [sized, repeatable]
  - func: hardsigmoid(Tensor input, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: computes x / 6 + 1 / 2, clamped to between 0 and 1.
    tags: [sized, repeatable]
  - func: hardswish(Tensor input, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: multiplies each element by its hardsigmoid.
    tags: [sized, repeatable]
  - func: hardtanh(Tensor input, float min_val=-1.0, float max_val=1.0, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: clamps each element to a range.
    tags: [sized, repeatable]
  - func: tanhshrink(Tensor input) -> Tensor
    kernel: apply_layer
    doc: computes x - tanh(x).
    tags: [sized, repeatable]
  - func: softsign(Tensor input) -> Tensor
    kernel: apply_layer
    doc: computes x / (1 + abs(x)).
    tags: [sized, repeatable]
  - func: threshold(Tensor input, float threshold, float value, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: replaces each element that is not above threshold with value.
    tags: [sized, repeatable]
  - func: softmax(Tensor input, int? dim=None, ScalarType? dtype=None) -> Tensor
    kernel: apply_layer
    doc: turns scores into probabilities along a dimension.
    tags: [sized, repeatable]
  - func: softmin(Tensor input, int? dim=None, ScalarType? dtype=None) -> Tensor
    kernel: apply_layer
    doc: is softmax of the negated scores.
    tags: [sized, repeatable]
  - func: log_softmax(Tensor input, int? dim=None, ScalarType? dtype=None) -> Tensor
    kernel: apply_layer
    doc: is the logarithm of softmax, computed without overflow.
    tags: [sized, repeatable]
  - func: gumbel_softmax(Tensor logits, float tau=1.0, bool hard=False, int dim=-1) -> Tensor
    doc: draws from a categorical distribution in a way that has a gradient.
    tags: [sized, repeatable]
  - func: dropout(Tensor input, float p=0.5, bool training=True, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: zeroes elements at random, and scales the rest up.
    tags: [sized, repeatable]
  - func: dropout1d(Tensor input, float p=0.5, bool training=True, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: is dropout of whole channels, each of 1 dimension.
    tags: [sized, repeatable]
  - func: dropout2d(Tensor input, float p=0.5, bool training=True, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: is dropout of whole channels, each of 2 dimensions.
    tags: [sized, repeatable]
  - func: dropout3d(Tensor input, float p=0.5, bool training=True, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: is dropout of whole channels, each of 3 dimensions.
    tags: [sized, repeatable]
  - func: alpha_dropout(Tensor input, float p=0.5, bool training=False, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: is a dropout that keeps the mean and the variance, for use with selu.
    tags: [sized, repeatable]
  - func: feature_alpha_dropout(Tensor input, float p=0.5, bool training=False, bool inplace=False) -> Tensor
    kernel: apply_layer
    doc: is alpha_dropout of whole channels.
    tags: [sized, repeatable]
  - func: embedding(Tensor input, Tensor weight, int? padding_idx=None, float? max_norm=None, float norm_type=2.0, bool scale_grad_by_freq=False, bool sparse=False) -> Tensor
    kernel: apply_layer
    doc: looks up a row of weight for each index.
    tags: [sized, repeatable]
  - func: embedding_bag(Tensor input, Tensor weight, Tensor? offsets=None, float? max_norm=None, float norm_type=2.0, bool scale_grad_by_freq=False, str mode="mean", bool sparse=False, Tensor? per_sample_weights=None, bool include_last_offset=False, int? padding_idx=None) -> Tensor
    kernel: apply_layer
    doc: looks up rows of weight, and combines those of each bag.
    tags: [sized, repeatable]
  - func: batch_norm(Tensor input, Tensor? running_mean, Tensor? running_var, Tensor? weight=None, Tensor? bias=None, bool training=False, float momentum=0.1, float eps=1e-05) -> Tensor
    kernel: apply_layer
    doc: normalises each channel over the batch. In training, it updates the running statistics in place.
    tags: [sized, repeatable]
  - func: instance_norm(Tensor input, Tensor? running_mean=None, Tensor? running_var=None, Tensor? weight=None, Tensor? bias=None, bool use_input_stats=True, float momentum=0.1, float eps=1e-05) -> Tensor
    kernel: apply_layer
    doc: normalises each channel of each sample by itself.
    tags: [sized, repeatable]
  - func: layer_norm(Tensor input, int[] normalized_shape, Tensor? weight=None, Tensor? bias=None, float eps=1e-05) -> Tensor
    kernel: apply_layer
    doc: normalises each sample over its last dimensions.
    tags: [sized, repeatable]
  - func: rms_norm(Tensor input, int[] normalized_shape, Tensor? weight=None, float? eps=None) -> Tensor
    kernel: apply_layer
    doc: divides by the root of the mean square over the last dimensions.
    tags: [sized, repeatable]
  - func: group_norm(Tensor input, int num_groups, Tensor? weight=None, Tensor? bias=None, float eps=1e-05) -> Tensor
    kernel: apply_layer
    doc: normalises each sample over groups of channels.
    tags: [sized, repeatable]
  - func: local_response_norm(Tensor input, int size, float alpha=0.0001, float beta=0.75, float k=1.0) -> Tensor
    kernel: apply_layer
    doc: divides each element by the energy of the neighbouring channels.
    tags: [sized, repeatable]
  - func: normalize(Tensor input, float p=2.0, int dim=1, float eps=1e-12) -> Tensor
    doc: scales the vectors along a dimension to a norm of 1.
    tags: [sized, repeatable]
  - func: pad(Tensor input, int[] pad, str mode="constant", float? value=None) -> Tensor
    doc: pads a tensor. The amounts come in pairs, starting with the last dimension.
    tags: [sized, repeatable]
  - func: grid_sample(Tensor input, Tensor grid, str mode="bilinear", str padding_mode="zeros", bool align_corners=False) -> Tensor
    doc: reads an image or a volume at the places in grid, which go from -1 to 1.
    tags: [sized, repeatable]

  # A small input says nothing about the size of these results.
  - func: interpolate(Tensor input, int[]? size=None, float[]? scale_factor=None, str mode="nearest", bool? align_corners=None, bool? recompute_scale_factor=None, bool antialias=False) -> Tensor
    kernel: apply_layer
    doc: resizes the dimensions after the batch and the channels, to a size or by a factor.
    tags: [heavy, repeatable]
  - func: affine_grid(Tensor theta, int[] size, bool align_corners=False) -> Tensor
    doc: returns the grid with which grid_sample applies a batch of affine maps.
    tags: [heavy, repeatable]
  - func: unfold(Tensor input, int[] kernel_size, int[] dilation=[1], int[] padding=[0], int[] stride=[1]) -> Tensor
    kernel: apply_layer
    doc: lays the windows of a batch of images out as columns.
    tags: [heavy, repeatable]
  - func: fold(Tensor input, int[] output_size, int[] kernel_size, int[] dilation=[1], int[] padding=[0], int[] stride=[1]) -> Tensor
    kernel: apply_layer
    doc: adds columns of windows up into images.
    tags: [heavy, repeatable]
