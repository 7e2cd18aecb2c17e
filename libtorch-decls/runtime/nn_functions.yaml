# Python's nn.init, which fills a tensor in place without autograd, and its nn.utils.
part: nn
namespace: nn
header: parts/nn/nn.h

functions:
  - func: init_calculate_gain(str nonlinearity, float? param=None) -> float
    doc: returns the factor that keeps the variance through a nonlinearity, such as "relu". param is the slope of "leaky_relu".
  - func: init_uniform(Tensor tensor, float a=0.0, float b=1.0, Generator? generator=None) -> ()
    doc: fills a tensor uniformly from a to b.
    tags: sized
  - func: init_normal(Tensor tensor, float mean=0.0, float std=1.0, Generator? generator=None) -> ()
    doc: fills a tensor from a normal distribution.
    tags: sized
  - func: init_trunc_normal(Tensor tensor, float mean=0.0, float std=1.0, float a=-2.0, float b=2.0, Generator? generator=None) -> ()
    doc: fills a tensor from the part of a normal distribution between a and b.
    tags: sized
  - func: init_constant(Tensor tensor, float val) -> ()
    doc: fills a tensor with a value.
    tags: sized
  - func: init_ones(Tensor tensor) -> ()
    doc: fills a tensor with ones.
    tags: sized
  - func: init_zeros(Tensor tensor) -> ()
    doc: fills a tensor with zeros.
    tags: sized
  - func: init_eye(Tensor tensor) -> ()
    doc: makes a matrix the identity.
    tags: sized
  - func: init_dirac(Tensor tensor, int groups=1) -> ()
    doc: makes a convolution's weight pass its channels through.
    tags: sized
  - func: init_xavier_uniform(Tensor tensor, float gain=1.0, Generator? generator=None) -> ()
    doc: fills a weight uniformly, with the variance 2 * gain^2 / (fan_in + fan_out).
    tags: sized
  - func: init_xavier_normal(Tensor tensor, float gain=1.0, Generator? generator=None) -> ()
    doc: fills a weight normally, with the variance 2 * gain^2 / (fan_in + fan_out).
    tags: sized
  - func: init_kaiming_uniform(Tensor tensor, float a=0.0, str mode="fan_in", str nonlinearity="leaky_relu", Generator? generator=None) -> ()
    doc: fills a weight uniformly, with the variance gain^2 / fan. The mode is "fan_in" or "fan_out".
    tags: sized
  - func: init_kaiming_normal(Tensor tensor, float a=0.0, str mode="fan_in", str nonlinearity="leaky_relu", Generator? generator=None) -> ()
    doc: fills a weight normally, with the variance gain^2 / fan. The mode is "fan_in" or "fan_out".
    tags: sized
  - func: init_orthogonal(Tensor tensor, float gain=1.0, Generator? generator=None) -> ()
    doc: makes the rows or the columns of a weight orthogonal, at random.
    tags: sized
  - func: init_sparse(Tensor tensor, float sparsity, float std=0.01, Generator? generator=None) -> ()
    doc: fills a matrix normally, and zeroes that share of each column.
    tags: sized

  - func: clip_grad_norm(Tensor[] parameters, float max_norm, float norm_type=2.0, bool error_if_nonfinite=False) -> Tensor
    doc: scales the gradients of parameters so that their joint norm is at most max_norm, and returns what it was.
    tags: sized
  - func: clip_grad_value(Tensor[] parameters, float clip_value) -> ()
    doc: clamps each element of the gradients of parameters to within clip_value of zero.
    tags: sized
  - func: weight_norm(Module layer, str name="weight", int? dim=0) -> Module
    doc: has a layer compute a weight from a length and a direction, which are trained in its place, and returns the layer.
    tags: heavy
    same_type: layer
  - func: spectral_norm(Module layer, str name="weight", int n_power_iterations=1, float eps=1e-12, int? dim=None) -> Module
    doc: has a layer divide a weight by its largest singular value, and returns the layer.
    tags: heavy
    same_type: layer
  - func: remove_parametrizations(Module layer, str name="weight") -> ()
    doc: makes a weight of weight_norm or spectral_norm a plain parameter again, with its present value.
    tags: heavy
  - func: causal_mask(int size, Device? device=None, ScalarType? dtype=None) -> Tensor
    doc: returns the square mask that keeps attention from later positions, as Python's generate_square_subsequent_mask does.
    tags: [repeatable, heavy]
