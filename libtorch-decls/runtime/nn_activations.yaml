# Activations and dropout.
part: nn
namespace: nn
header: parts/nn/nn.h

classes:
  - func: Identity() -> Module
    kernel: construct_layer
    doc: makes a layer that returns its input.
  - func: ReLU(bool inplace=False) -> Module
    short_name: relu
    kernel: construct_layer
    doc: makes a layer that gives max(x, 0).
  - func: ReLU6(bool inplace=False) -> Module
    short_name: relu6
    kernel: construct_layer
    doc: makes a layer that clamps between 0 and 6.
  - func: LeakyReLU(float negative_slope=0.01, bool inplace=False) -> Module
    short_name: leaky_relu
    kernel: construct_layer
    doc: makes a layer that scales negative values by a fixed slope.
  - func: PReLU(int num_parameters=1, float init=0.25, Device? device=None, ScalarType? dtype=None) -> Module
    short_name: prelu
    kernel: construct_layer
    doc: makes a layer that scales negative values by a learned slope, or by one for each channel.
  - func: RReLU(float lower=0.125, float upper=0.3333333333333333, bool inplace=False) -> Module
    short_name: rrelu
    kernel: construct_layer
    doc: makes a layer that scales negative values by random slopes in training, and by their mean in evaluation.
  - func: ELU(float alpha=1.0, bool inplace=False) -> Module
    kernel: construct_layer
    doc: makes a layer that turns a negative x into alpha * (exp(x) - 1).
  - func: CELU(float alpha=1.0, bool inplace=False) -> Module
    kernel: construct_layer
    doc: makes a layer that turns a negative x into alpha * (exp(x / alpha) - 1).
  - func: SELU(bool inplace=False) -> Module
    kernel: construct_layer
    doc: makes a layer that is an ELU with the constants that keep mean and variance.
  - func: GELU(str approximate="none") -> Module
    kernel: construct_layer
    doc: makes a layer that weighs x by the normal distribution function at x, exactly or with "tanh".
  - func: SiLU(bool inplace=False) -> Module
    short_name: silu
    kernel: construct_layer
    doc: makes a layer that gives x * sigmoid(x).
  - func: Mish(bool inplace=False) -> Module
    kernel: construct_layer
    doc: makes a layer that gives x * tanh(softplus(x)).
  - func: GLU(int dim=-1) -> Module
    kernel: construct_layer
    doc: makes a layer that gates the first half of a dimension by the sigmoid of the second.
  - func: Sigmoid() -> Module
    kernel: construct_layer
    doc: makes a layer that gives 1 / (1 + exp(-x)).
  - func: LogSigmoid() -> Module
    kernel: construct_layer
    doc: makes a layer that gives the logarithm of the sigmoid.
  - func: Tanh() -> Module
    kernel: construct_layer
    doc: makes a layer that gives the hyperbolic tangent.
  - func: Hardsigmoid(bool inplace=False) -> Module
    kernel: construct_layer
    doc: makes a layer that clamps x / 6 + 1 / 2 between 0 and 1.
  - func: Hardswish(bool inplace=False) -> Module
    kernel: construct_layer
    doc: makes a layer that gives x * hardsigmoid(x).
  - func: Hardtanh(float min_val=-1.0, float max_val=1.0, bool inplace=False) -> Module
    kernel: construct_layer
    doc: makes a layer that clamps between two values.
  - func: Hardshrink(float lambd=0.5) -> Module
    kernel: construct_layer
    doc: makes a layer that zeroes the values within lambd of zero.
  - func: Softshrink(float lambd=0.5) -> Module
    kernel: construct_layer
    doc: makes a layer that moves each value up to lambd towards zero.
  - func: Tanhshrink() -> Module
    kernel: construct_layer
    doc: makes a layer that gives x - tanh(x).
  - func: Softsign() -> Module
    kernel: construct_layer
    doc: makes a layer that gives x / (1 + abs(x)).
  - func: Softplus(float beta=1.0, float threshold=20.0) -> Module
    kernel: construct_layer
    doc: makes a layer that gives log(1 + exp(beta * x)) / beta.
  - func: Threshold(float threshold, float value, bool inplace=False) -> Module
    kernel: construct_layer
    doc: makes a layer that puts a value in place of all that is not above a threshold.
  - func: Softmax(int? dim=None) -> Module
    kernel: construct_layer
    doc: makes a layer that turns scores into probabilities along a dimension.
  - func: Softmin(int? dim=None) -> Module
    kernel: construct_layer
    doc: makes a layer that gives the softmax of -x.
  - func: LogSoftmax(int? dim=None) -> Module
    kernel: construct_layer
    doc: makes a layer that gives the logarithm of the softmax.
  - func: Softmax2d() -> Module
    kernel: construct_layer
    doc: makes a layer that gives the softmax over the channels of each pixel.
  - func: Dropout(float p=0.5, bool inplace=False) -> Module
    kernel: construct_layer
    doc: makes a layer that in training zeroes each value with probability p, and scales up the rest.
  - func: Dropout1d(float p=0.5, bool inplace=False) -> Module
    kernel: construct_layer
    doc: makes a dropout of whole channels of one dimension.
  - func: Dropout2d(float p=0.5, bool inplace=False) -> Module
    kernel: construct_layer
    doc: makes a dropout of whole channels of two dimensions.
  - func: Dropout3d(float p=0.5, bool inplace=False) -> Module
    kernel: construct_layer
    doc: makes a dropout of whole channels of three dimensions.
  - func: AlphaDropout(float p=0.5, bool inplace=False) -> Module
    kernel: construct_layer
    doc: makes a dropout that keeps mean and variance, to go with SELU.
  - func: FeatureAlphaDropout(float p=0.5, bool inplace=False) -> Module
    kernel: construct_layer
    doc: makes an AlphaDropout of whole channels.
