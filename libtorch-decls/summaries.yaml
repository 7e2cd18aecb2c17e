# What each family of operators does, and what Python calls it. The sentences are model-written, and
# are not PyTorch's. The suite `hover` checks the names against Python.
manual: https://docs.pytorch.org/docs/stable/

# A name has a page of its own, unless it starts with one of these.
pages:
  torch.Tensor.H: tensors.html
  torch.Tensor.T: tensors.html
  torch.Tensor.mH: tensors.html
  torch.Tensor.mT: tensors.html
  torch.distributed.: distributed.html
  torch.finfo: type_info.html
  torch.iinfo: type_info.html
  torch.nn.Module.: generated/torch.nn.Module.html
  torch.nn.init.: nn.init.html
  torch.special.: special.html
  torch.utils.data.: data.html

# Where Python has the classes of each namespace, and the functions of `functional`.
modules:
  nn: torch.nn
  optim: torch.optim
  lr_scheduler: torch.optim.lr_scheduler
  functional: torch.nn.functional
  datasets: torch.utils.data

# A key is an operator's name without its overload or its in-place mark, so all of those share a row.
#   doc     completes a sentence that starts with the function's name.
#   python  has its public names. The link is derived from the first.
#   page    is false if PyTorch's manual has no page for that name.
operators:
  abs:
    doc: takes each element's magnitude.
    python: [torch.abs, torch.Tensor.abs]
  absolute:
    doc: takes each element's magnitude.
    python: [torch.absolute, torch.Tensor.absolute]
  acos:
    doc: takes each element's inverse cosine, in radians.
    python: [torch.acos, torch.Tensor.acos]
  acosh:
    doc: takes each element's inverse hyperbolic cosine.
    python: [torch.acosh, torch.Tensor.acosh]
  adaptive_avg_pool1d:
    doc: averages over 1-d windows that are sized to give output_size.
    python: [torch.nn.functional.adaptive_avg_pool1d, torch.adaptive_avg_pool1d]
  adaptive_avg_pool2d:
    doc: averages over 2-d windows that are sized to give output_size.
    python: torch.nn.functional.adaptive_avg_pool2d
  adaptive_avg_pool3d:
    doc: averages over 3-d windows that are sized to give output_size.
    python: torch.nn.functional.adaptive_avg_pool3d
  adaptive_max_pool1d:
    doc: finds the maxima, and their places, in 1-d windows that are sized to give output_size.
    python: [torch.nn.functional.adaptive_max_pool1d, torch.adaptive_max_pool1d]
  adaptive_max_pool2d:
    doc: finds the maxima, and their places, in 2-d windows that are sized to give output_size.
    python: torch.nn.functional.adaptive_max_pool2d
  adaptive_max_pool3d:
    doc: finds the maxima, and their places, in 3-d windows that are sized to give output_size.
    python: torch.nn.functional.adaptive_max_pool3d
  add:
    doc: adds other, times alpha, to each element.
    python: [torch.add, torch.Tensor.add]
  addbmm:
    doc: sums the matrix products of two batches, and adds that times alpha to self times beta.
    python: [torch.addbmm, torch.Tensor.addbmm]
  addcdiv:
    doc: adds value times tensor1 over tensor2 to self, element by element.
    python: [torch.addcdiv, torch.Tensor.addcdiv]
  addcmul:
    doc: adds value times tensor1 times tensor2 to self, element by element.
    python: [torch.addcmul, torch.Tensor.addcmul]
  addmm:
    doc: adds alpha times the product of two matrices to beta times self.
    python: [torch.addmm, torch.Tensor.addmm]
  addmv:
    doc: adds alpha times a matrix-vector product to beta times self.
    python: [torch.addmv, torch.Tensor.addmv]
  addr:
    doc: adds alpha times two vectors' outer product to beta times self.
    python: [torch.addr, torch.Tensor.addr]
  adjoint:
    doc: views each matrix as its conjugate transpose.
    python: [torch.adjoint, torch.Tensor.adjoint]
  affine_grid_generator:
    doc: turns a batch of affine matrices into the coordinates that grid_sampler reads.
    python: torch.nn.functional.affine_grid
  alias:
    doc: makes another view of the whole tensor.
  alias_copy:
    doc: gives what alias does, but in new memory.
    python: torch.alias_copy
    page: false
  all:
    doc: tells whether every element is true, overall or along dimensions.
    python: [torch.all, torch.Tensor.all]
  allclose:
    doc: tells whether every element is within atol, plus rtol times other's magnitude, of other.
    python: [torch.allclose, torch.Tensor.allclose]
  alpha_dropout:
    doc: drops random elements in a way that keeps the mean and variance of SELU activations.
    python: [torch.nn.functional.alpha_dropout, torch.alpha_dropout_]
  amax:
    doc: finds the largest values along dimensions, without their indices.
    python: [torch.amax, torch.Tensor.amax]
  amin:
    doc: finds the smallest values along dimensions, without their indices.
    python: [torch.amin, torch.Tensor.amin]
  aminmax:
    doc: finds both the smallest and the largest values in one pass.
    python: [torch.aminmax, torch.Tensor.aminmax]
  __and__:
    doc: keeps the bits that are set in both operands.
    python: torch.Tensor.__and__
    page: false
  angle:
    doc: takes each element's phase, in radians.
    python: [torch.angle, torch.Tensor.angle]
  any:
    doc: tells whether some element is true, overall or along dimensions.
    python: [torch.any, torch.Tensor.any]
  arange:
    doc: counts from start by step, stopping short of end.
    python: torch.arange
  arccos:
    doc: takes each element's inverse cosine, in radians.
    python: [torch.arccos, torch.Tensor.arccos]
  arccosh:
    doc: takes each element's inverse hyperbolic cosine.
    python: [torch.arccosh, torch.Tensor.arccosh]
  arcsin:
    doc: takes each element's inverse sine, in radians.
    python: [torch.arcsin, torch.Tensor.arcsin]
  arcsinh:
    doc: takes each element's inverse hyperbolic sine.
    python: [torch.arcsinh, torch.Tensor.arcsinh]
  arctan:
    doc: takes each element's inverse tangent, in radians.
    python: [torch.arctan, torch.Tensor.arctan]
  arctan2:
    doc: finds the angle in radians of each point whose y is in self and whose x is in other.
    python: [torch.arctan2, torch.Tensor.arctan2]
  arctanh:
    doc: takes each element's inverse hyperbolic tangent.
    python: [torch.arctanh, torch.Tensor.arctanh]
  argmax:
    doc: finds where the largest value is, along a dimension or in the flattened tensor.
    python: [torch.argmax, torch.Tensor.argmax]
  argmin:
    doc: finds where the smallest value is, along a dimension or in the flattened tensor.
    python: [torch.argmin, torch.Tensor.argmin]
  argsort:
    doc: finds the order of indices that would sort a dimension.
    python: [torch.argsort, torch.Tensor.argsort]
  argwhere:
    doc: lists the coordinates of the elements that are not zero, one to a row.
    python: [torch.argwhere, torch.Tensor.argwhere]
  as_strided:
    doc: views a tensor's storage with any sizes, strides and offset.
    python: [torch.as_strided, torch.Tensor.as_strided]
  as_strided_copy:
    doc: gives what as_strided does, but in new memory.
    python: torch.as_strided_copy
    page: false
  as_strided_scatter:
    doc: copies self, with src written over the part that as_strided would view.
    python: [torch.as_strided_scatter, torch.Tensor.as_strided_scatter]
  asin:
    doc: takes each element's inverse sine, in radians.
    python: [torch.asin, torch.Tensor.asin]
  asinh:
    doc: takes each element's inverse hyperbolic sine.
    python: [torch.asinh, torch.Tensor.asinh]
  atan:
    doc: takes each element's inverse tangent, in radians.
    python: [torch.atan, torch.Tensor.atan]
  atan2:
    doc: finds the angle in radians of each point whose y is in self and whose x is in other.
    python: [torch.atan2, torch.Tensor.atan2]
  atanh:
    doc: takes each element's inverse hyperbolic tangent.
    python: [torch.atanh, torch.Tensor.atanh]
  atleast_1d:
    doc: adds dimensions of size one to tensors that are less than 1-d.
    python: torch.atleast_1d
  atleast_2d:
    doc: adds dimensions of size one to tensors that are less than 2-d.
    python: torch.atleast_2d
  atleast_3d:
    doc: adds dimensions of size one to tensors that are less than 3-d.
    python: torch.atleast_3d
  avg_pool1d:
    doc: averages over a sliding 1-d window.
    python: [torch.nn.functional.avg_pool1d, torch.avg_pool1d]
  avg_pool2d:
    doc: averages over a sliding 2-d window.
    python: torch.nn.functional.avg_pool2d
  avg_pool3d:
    doc: averages over a sliding 3-d window.
    python: torch.nn.functional.avg_pool3d
  baddbmm:
    doc: adds alpha times the matrix products of two batches to beta times self.
    python: [torch.baddbmm, torch.Tensor.baddbmm]
  bartlett_window:
    doc: makes a triangular window for signal processing.
    python: torch.bartlett_window
  batch_norm:
    doc: standardises each channel by the batch's or the running statistics, then scales and shifts it.
    python: [torch.nn.functional.batch_norm, torch.batch_norm]
  bernoulli:
    doc: draws ones with the given probabilities, and zeros otherwise.
    python: [torch.bernoulli, torch.Tensor.bernoulli]
  bilinear:
    doc: evaluates one bilinear form of two inputs for each output feature, and adds a bias.
    python: [torch.nn.functional.bilinear, torch.bilinear]
  binary_cross_entropy:
    doc: scores probabilities against targets between 0 and 1 by their log loss.
    python: torch.nn.functional.binary_cross_entropy
  binary_cross_entropy_with_logits:
    doc: scores logits against targets between 0 and 1, taking the sigmoid in a stable way.
    python: [torch.nn.functional.binary_cross_entropy_with_logits, torch.binary_cross_entropy_with_logits]
  bincount:
    doc: tallies how often each non-negative integer occurs, or sums its weights.
    python: [torch.bincount, torch.Tensor.bincount]
  binomial:
    doc: draws how many of count trials succeed, each with probability prob.
    python: torch.binomial
    page: false
  bitwise_and:
    doc: keeps the bits that are set in both operands.
    python: [torch.bitwise_and, torch.Tensor.bitwise_and]
  bitwise_left_shift:
    doc: moves each integer's bits to the left.
    python: [torch.bitwise_left_shift, torch.Tensor.bitwise_left_shift]
  bitwise_not:
    doc: flips every bit of integers, or negates booleans.
    python: [torch.bitwise_not, torch.Tensor.bitwise_not]
  bitwise_or:
    doc: keeps the bits that are set in either operand.
    python: [torch.bitwise_or, torch.Tensor.bitwise_or]
  bitwise_right_shift:
    doc: moves each integer's bits to the right, keeping its sign.
    python: [torch.bitwise_right_shift, torch.Tensor.bitwise_right_shift]
  bitwise_xor:
    doc: keeps the bits that are set in exactly one operand.
    python: [torch.bitwise_xor, torch.Tensor.bitwise_xor]
  blackman_window:
    doc: makes a Blackman window, a taper of three cosine terms.
    python: torch.blackman_window
  block_diag:
    doc: lays matrices along the diagonal of a larger matrix of zeros.
    python: torch.block_diag
  bmm:
    doc: multiplies two 3-d batches of matrices pair by pair, with no broadcasting.
    python: [torch.bmm, torch.Tensor.bmm]
  broadcast_tensors:
    doc: views several tensors at their common shape.
    python: torch.broadcast_tensors
  broadcast_to:
    doc: views a tensor at a larger shape by repeating dimensions of size one, with no copy.
    python: [torch.broadcast_to, torch.Tensor.broadcast_to]
  bucketize:
    doc: finds between which sorted boundaries each element falls.
    python: torch.bucketize
  can_cast:
    doc: tells whether type promotion lets one dtype be written into another.
    python: torch.can_cast
  cartesian_prod:
    doc: lists every way to take one element from each vector.
    python: torch.cartesian_prod
  cat:
    doc: joins tensors end to end along a dimension that they already have.
    python: torch.cat
  cauchy:
    doc: draws every element from a Cauchy distribution.
    python: torch.Tensor.cauchy_
  ccol_indices:
    doc: views where each column starts among a CSC or BSC tensor's entries.
    python: torch.Tensor.ccol_indices
    page: false
  ccol_indices_copy:
    doc: gives what ccol_indices does, but in new memory.
    python: torch.ccol_indices_copy
    page: false
  cdist:
    doc: measures the p-norm distance from every row of x1 to every row of x2.
    python: torch.cdist
  ceil:
    doc: rounds each element up to a whole number.
    python: [torch.ceil, torch.Tensor.ceil]
  celu:
    doc: keeps positive elements, and maps each other x to alpha times expm1(x / alpha).
    python: [torch.nn.functional.celu, torch.celu_]
  chain_matmul:
    doc: multiplies several matrices in the cheapest order; prefer linalg_multi_dot.
    python: torch.chain_matmul
  chalf:
    doc: converts to complex numbers whose parts are half-precision.
    python: [torch.Tensor.chalf, torch.chalf]
  channel_shuffle:
    doc: splits the channels into groups and interleaves them.
    python: [torch.nn.functional.channel_shuffle, torch.channel_shuffle]
    page: false
  cholesky_inverse:
    doc: inverts a positive-definite matrix, starting from its Cholesky factor.
    python: [torch.cholesky_inverse, torch.Tensor.cholesky_inverse]
  cholesky_solve:
    doc: solves a positive-definite system, starting from its Cholesky factor.
    python: [torch.cholesky_solve, torch.Tensor.cholesky_solve]
  chunk:
    doc: cuts a dimension into at most chunks views, all equal but the last.
    python: [torch.chunk, torch.Tensor.chunk]
  clamp:
    doc: limits each element to lie between min and max.
    python: [torch.clamp, torch.Tensor.clamp]
  clamp_max:
    doc: lowers the elements above max to max.
    python: [torch.clamp_max, torch.Tensor.clamp_max]
    page: false
  clamp_min:
    doc: raises the elements below min to min.
    python: [torch.clamp_min, torch.Tensor.clamp_min]
    page: false
  clip:
    doc: limits each element to lie between min and max.
    python: [torch.clip, torch.Tensor.clip]
  clone:
    doc: copies a tensor into new memory, and lets gradients flow back.
    python: [torch.clone, torch.Tensor.clone]
  coalesce:
    doc: sorts a sparse COO tensor's indices and sums the duplicates.
    python: torch.Tensor.coalesce
  col2im:
    doc: sums columns of flattened patches back into images.
    python: torch.nn.functional.fold
  col_indices:
    doc: views the column of each stored entry of a CSR or BSR tensor.
    python: torch.Tensor.col_indices
  col_indices_copy:
    doc: gives what col_indices does, but in new memory.
    python: torch.col_indices_copy
    page: false
  column_stack:
    doc: joins tensors side by side, taking vectors as columns.
    python: torch.column_stack
  combinations:
    doc: lists every choice of r elements from a vector.
    python: torch.combinations
  complex:
    doc: builds complex numbers from real and imaginary parts.
    python: torch.complex
  concat:
    doc: joins tensors end to end along a dimension that they already have.
    python: torch.concat
  concatenate:
    doc: joins tensors end to end along a dimension that they already have.
    python: torch.concatenate
  conj:
    doc: views a tensor as its complex conjugate, with no copy.
    python: [torch.conj, torch.Tensor.conj]
  conj_physical:
    doc: negates each imaginary part in memory, and not as a view.
    python: [torch.conj_physical, torch.Tensor.conj_physical]
  constant_pad_nd:
    doc: pads with one value, by pairs of amounts that start at the last dimension.
    python: torch.nn.functional.pad
  contiguous:
    doc: lays a tensor out densely in a memory format, copying only if it must.
    python: torch.Tensor.contiguous
  conv1d:
    doc: slides 1-d filters over the input's channels, and adds a bias.
    python: [torch.nn.functional.conv1d, torch.conv1d]
  conv2d:
    doc: slides 2-d filters over the input's channels, and adds a bias.
    python: [torch.nn.functional.conv2d, torch.conv2d]
  conv3d:
    doc: slides 3-d filters over the input's channels, and adds a bias.
    python: [torch.nn.functional.conv3d, torch.conv3d]
  conv_tbc:
    doc: slides 1-d filters over sequences that are laid out as time, batch and channel.
    python: [torch.nn.functional.conv_tbc, torch.conv_tbc]
    page: false
  conv_transpose1d:
    doc: spreads each input element through 1-d filters, as the gradient of conv1d does.
    python: [torch.nn.functional.conv_transpose1d, torch.conv_transpose1d]
  conv_transpose2d:
    doc: spreads each input element through 2-d filters, as the gradient of conv2d does.
    python: [torch.nn.functional.conv_transpose2d, torch.conv_transpose2d]
  conv_transpose3d:
    doc: spreads each input element through 3-d filters, as the gradient of conv3d does.
    python: [torch.nn.functional.conv_transpose3d, torch.conv_transpose3d]
  convolution:
    doc: is the general convolution, plain or transposed, in one to three dimensions.
    python: torch.convolution
    page: false
  copy:
    doc: overwrites the elements with those of src, which is broadcast and converted.
    python: torch.Tensor.copy_
  copysign:
    doc: combines self's magnitudes with other's signs.
    python: [torch.copysign, torch.Tensor.copysign]
  corrcoef:
    doc: finds Pearson's correlation between every two rows.
    python: [torch.corrcoef, torch.Tensor.corrcoef]
  cos:
    doc: takes the cosine of angles in radians.
    python: [torch.cos, torch.Tensor.cos]
  cosh:
    doc: takes each element's hyperbolic cosine.
    python: [torch.cosh, torch.Tensor.cosh]
  cosine_embedding_loss:
    doc: penalises the angle between pairs labelled 1, and the likeness of pairs labelled -1.
    python: [torch.nn.functional.cosine_embedding_loss, torch.cosine_embedding_loss]
  cosine_similarity:
    doc: finds the cosine of the angle between vectors that lie along dim.
    python: [torch.nn.functional.cosine_similarity, torch.cosine_similarity]
  count_nonzero:
    doc: counts how many elements differ from zero.
    python: [torch.count_nonzero, torch.Tensor.count_nonzero]
  cov:
    doc: finds the covariance between every two rows.
    python: [torch.cov, torch.Tensor.cov]
  cross:
    doc: takes cross products along a dimension of size three.
    python: [torch.cross, torch.Tensor.cross]
  cross_entropy_loss:
    doc: scores logits against classes or class probabilities, as log_softmax and then nll_loss do.
    python: torch.nn.functional.cross_entropy
  crow_indices:
    doc: views where each row starts among a CSR or BSR tensor's entries.
    python: torch.Tensor.crow_indices
  crow_indices_copy:
    doc: gives what crow_indices does, but in new memory.
    python: torch.crow_indices_copy
    page: false
  ctc_loss:
    doc: scores log-probabilities over time against unaligned label sequences, summing over all alignments.
    python: [torch.nn.functional.ctc_loss, torch.ctc_loss]
  cummax:
    doc: finds the running maximum along a dimension, and where it came from.
    python: [torch.cummax, torch.Tensor.cummax]
  cummin:
    doc: finds the running minimum along a dimension, and where it came from.
    python: [torch.cummin, torch.Tensor.cummin]
  cumprod:
    doc: finds the running product along a dimension.
    python: [torch.cumprod, torch.Tensor.cumprod]
  cumsum:
    doc: finds the running total along a dimension.
    python: [torch.cumsum, torch.Tensor.cumsum]
  cumulative_trapezoid:
    doc: finds the running integral of samples by the trapezoid rule.
    python: torch.cumulative_trapezoid
  deg2rad:
    doc: turns degrees into radians.
    python: [torch.deg2rad, torch.Tensor.deg2rad]
  dense_dim:
    doc: counts the dimensions that are stored densely.
    python: torch.Tensor.dense_dim
  dequantize:
    doc: turns quantised values back into floats.
    python: [torch.dequantize, torch.Tensor.dequantize]
  det:
    doc: finds each square matrix's determinant.
    python: [torch.det, torch.Tensor.det]
  detach:
    doc: cuts a tensor off from autograd's graph, keeping the same memory.
    python: [torch.Tensor.detach, torch.detach]
  detach_copy:
    doc: gives what detach does, but in new memory.
    python: torch.detach_copy
    page: false
  diag:
    doc: turns a vector into a diagonal matrix, or takes a matrix's diagonal.
    python: [torch.diag, torch.Tensor.diag]
  diag_embed:
    doc: turns the last dimension into the diagonals of new matrices.
    python: [torch.diag_embed, torch.Tensor.diag_embed]
  diagflat:
    doc: puts all the elements on the diagonal of one new matrix.
    python: [torch.diagflat, torch.Tensor.diagflat]
  diagonal:
    doc: views the diagonal across two dimensions, as the last dimension.
    python: [torch.diagonal, torch.Tensor.diagonal]
  diagonal_copy:
    doc: gives what diagonal does, but in new memory.
    python: torch.diagonal_copy
    page: false
  diagonal_scatter:
    doc: copies self, with src written over a diagonal.
    python: [torch.diagonal_scatter, torch.Tensor.diagonal_scatter]
  diff:
    doc: subtracts each element from the next along a dimension, n times over.
    python: [torch.diff, torch.Tensor.diff]
  digamma:
    doc: evaluates the derivative of log-gamma at each element.
    python: [torch.digamma, torch.Tensor.digamma]
  dim:
    doc: counts a tensor's dimensions.
    python: torch.Tensor.dim
  dist:
    doc: measures the p-norm of the difference of two tensors.
    python: [torch.dist, torch.Tensor.dist]
  div:
    doc: divides element by element, exactly unless a rounding mode is given.
    python: [torch.div, torch.Tensor.div]
  divide:
    doc: divides element by element, exactly unless a rounding mode is given.
    python: [torch.divide, torch.Tensor.divide]
  dot:
    doc: sums the products of two vectors' elements.
    python: [torch.dot, torch.Tensor.dot]
  dropout:
    doc: zeroes elements with probability p while training, and scales up the others.
    python: [torch.nn.functional.dropout, torch.dropout]
  dsplit:
    doc: cuts the third dimension into views.
    python: [torch.dsplit, torch.Tensor.dsplit]
  dstack:
    doc: joins tensors along the third dimension, making them 3-d first.
    python: torch.dstack
  einsum:
    doc: multiplies and sums tensors as an equation of index letters says, such as ij,jk->ik.
    python: torch.einsum
  elu:
    doc: keeps positive elements, and maps each other x to alpha times expm1(x).
    python: torch.nn.functional.elu
  embedding:
    doc: looks up a row of weight for each index.
    python: [torch.nn.functional.embedding, torch.embedding]
  embedding_bag:
    doc: looks up rows of weight, and reduces each bag of them to its sum, mean or maximum.
    python: [torch.nn.functional.embedding_bag, torch.embedding_bag]
  empty:
    doc: allocates a tensor without setting its elements.
    python: torch.empty
  empty_like:
    doc: allocates a tensor shaped like self without setting its elements.
    python: torch.empty_like
  empty_permuted:
    doc: allocates a tensor whose dimensions lie in memory in a given order, without setting its elements.
    python: torch.empty_permuted
    page: false
  empty_strided:
    doc: allocates a tensor with given strides without setting its elements.
    python: torch.empty_strided
  eq:
    doc: marks the elements that equal other.
    python: [torch.eq, torch.Tensor.eq]
  equal:
    doc: tells whether two tensors agree in shape and in every element.
    python: [torch.equal, torch.Tensor.equal]
  erf:
    doc: evaluates Gauss's error function at each element.
    python: [torch.erf, torch.Tensor.erf]
  erfc:
    doc: evaluates one minus erf, accurately for large elements.
    python: [torch.erfc, torch.Tensor.erfc]
  erfinv:
    doc: finds the number whose erf is each element.
    python: [torch.erfinv, torch.Tensor.erfinv]
  exp:
    doc: raises e to each element.
    python: [torch.exp, torch.Tensor.exp]
  exp2:
    doc: raises 2 to each element.
    python: [torch.exp2, torch.Tensor.exp2]
  expand:
    doc: views a tensor at a larger shape by repeating dimensions of size one, with no copy.
    python: torch.Tensor.expand
  expand_as:
    doc: views a tensor at other's shape by repeating dimensions of size one, with no copy.
    python: torch.Tensor.expand_as
  expand_copy:
    doc: gives what expand does, but in new memory.
    python: torch.expand_copy
    page: false
  expm1:
    doc: raises e to each element and subtracts one, accurately near zero.
    python: [torch.expm1, torch.Tensor.expm1]
  exponential:
    doc: draws every element from an exponential distribution of rate lambd.
    python: torch.Tensor.exponential_
  eye:
    doc: makes an identity matrix, which need not be square.
    python: torch.eye
  fake_quantize_per_channel_affine:
    doc: rounds floats as quantising and dequantising would, with a scale for each channel.
    python: torch.fake_quantize_per_channel_affine
  fake_quantize_per_tensor_affine:
    doc: rounds floats as quantising and dequantising would, with one scale.
    python: torch.fake_quantize_per_tensor_affine
  feature_alpha_dropout:
    doc: drops random whole channels in a way that keeps the mean and variance of SELU activations.
    python: [torch.nn.functional.feature_alpha_dropout, torch.feature_alpha_dropout_]
  feature_dropout:
    doc: zeroes whole channels with probability p while training, and scales up the others.
    python: [torch.nn.functional.dropout2d, torch.nn.functional.dropout1d, torch.nn.functional.dropout3d, torch.feature_dropout]
  fft_fft:
    doc: takes a signal to its Fourier spectrum, along one dimension.
    python: torch.fft.fft
  fft_fft2:
    doc: takes a signal to its Fourier spectrum, along two dimensions.
    python: torch.fft.fft2
  fft_fftfreq:
    doc: lists the frequency of each bin that fft_fft gives.
    python: torch.fft.fftfreq
  fft_fftn:
    doc: takes a signal to its Fourier spectrum, along any number of dimensions.
    python: torch.fft.fftn
  fft_fftshift:
    doc: rolls a spectrum so that frequency zero is in the middle.
    python: torch.fft.fftshift
  fft_hfft:
    doc: takes half a Hermitian-symmetric signal to its real spectrum, along one dimension.
    python: torch.fft.hfft
  fft_hfft2:
    doc: takes half a Hermitian-symmetric signal to its real spectrum, along two dimensions.
    python: torch.fft.hfft2
  fft_hfftn:
    doc: takes half a Hermitian-symmetric signal to its real spectrum, along any number of dimensions.
    python: torch.fft.hfftn
  fft_ifft:
    doc: takes a Fourier spectrum back to its signal, along one dimension.
    python: torch.fft.ifft
  fft_ifft2:
    doc: takes a Fourier spectrum back to its signal, along two dimensions.
    python: torch.fft.ifft2
  fft_ifftn:
    doc: takes a Fourier spectrum back to its signal, along any number of dimensions.
    python: torch.fft.ifftn
  fft_ifftshift:
    doc: rolls a centred spectrum so that frequency zero comes first again.
    python: torch.fft.ifftshift
  fft_ihfft:
    doc: takes a real spectrum back to half of its Hermitian-symmetric signal, along one dimension.
    python: torch.fft.ihfft
  fft_ihfft2:
    doc: takes a real spectrum back to half of its Hermitian-symmetric signal, along two dimensions.
    python: torch.fft.ihfft2
  fft_ihfftn:
    doc: takes a real spectrum back to half of its Hermitian-symmetric signal, along any number of dimensions.
    python: torch.fft.ihfftn
  fft_irfft:
    doc: takes half a spectrum back to its real signal, along one dimension.
    python: torch.fft.irfft
  fft_irfft2:
    doc: takes half a spectrum back to its real signal, along two dimensions.
    python: torch.fft.irfft2
  fft_irfftn:
    doc: takes half a spectrum back to its real signal, along any number of dimensions.
    python: torch.fft.irfftn
  fft_rfft:
    doc: takes a real signal to the half of its spectrum that is not redundant, along one dimension.
    python: torch.fft.rfft
  fft_rfft2:
    doc: takes a real signal to the half of its spectrum that is not redundant, along two dimensions.
    python: torch.fft.rfft2
  fft_rfftfreq:
    doc: lists the frequency of each bin that fft_rfft gives.
    python: torch.fft.rfftfreq
  fft_rfftn:
    doc: takes a real signal to the half of its spectrum that is not redundant, along any number of dimensions.
    python: torch.fft.rfftn
  fill:
    doc: sets every element to one value.
    python: [torch.Tensor.fill_, torch.fill]
  fill_diagonal:
    doc: sets the main diagonal to one value.
    python: torch.Tensor.fill_diagonal_
  fix:
    doc: drops each element's fraction, rounding toward zero.
    python: [torch.fix, torch.Tensor.fix]
  flatten:
    doc: merges the dimensions from start_dim to end_dim into one.
    python: [torch.flatten, torch.Tensor.flatten]
  flip:
    doc: copies a tensor with some dimensions running backwards.
    python: [torch.flip, torch.Tensor.flip]
  fliplr:
    doc: copies a tensor with its columns running backwards.
    python: [torch.fliplr, torch.Tensor.fliplr]
  flipud:
    doc: copies a tensor with its rows running backwards.
    python: [torch.flipud, torch.Tensor.flipud]
  float_power:
    doc: raises to a power, always working in double precision.
    python: [torch.float_power, torch.Tensor.float_power]
  floor:
    doc: rounds each element down to a whole number.
    python: [torch.floor, torch.Tensor.floor]
  floor_divide:
    doc: divides element by element, and rounds down.
    python: [torch.floor_divide, torch.Tensor.floor_divide]
  fmax:
    doc: picks the larger of each pair of elements, preferring a number to NaN.
    python: [torch.fmax, torch.Tensor.fmax]
  fmin:
    doc: picks the smaller of each pair of elements, preferring a number to NaN.
    python: [torch.fmin, torch.Tensor.fmin]
  fmod:
    doc: finds what is left after dividing, with the dividend's sign.
    python: [torch.fmod, torch.Tensor.fmod]
  frac:
    doc: keeps what follows each element's decimal point, with its sign.
    python: [torch.frac, torch.Tensor.frac]
  fractional_max_pool2d:
    doc: finds the maxima, and their places, in 2-d windows at randomly varied steps.
    python: torch.nn.functional.fractional_max_pool2d
  fractional_max_pool3d:
    doc: finds the maxima, and their places, in 3-d windows at randomly varied steps.
    python: torch.nn.functional.fractional_max_pool3d
  frexp:
    doc: splits each float into a mantissa and a power of two.
    python: [torch.frexp, torch.Tensor.frexp]
  from_file:
    doc: maps a file's raw bytes into memory as a vector.
    python: torch.from_file
  full:
    doc: makes a tensor that holds one value everywhere.
    python: torch.full
  full_like:
    doc: makes a tensor shaped like self that holds one value everywhere.
    python: torch.full_like
  gather:
    doc: picks, for each element of index, the value at that position along dim.
    python: [torch.gather, torch.Tensor.gather]
  gcd:
    doc: finds the largest integer that divides both of each pair.
    python: [torch.gcd, torch.Tensor.gcd]
  ge:
    doc: marks the elements that are at least other.
    python: [torch.ge, torch.Tensor.ge]
  gelu:
    doc: weights each element by the standard normal probability of lying below it.
    python: torch.nn.functional.gelu
  geometric:
    doc: draws for every element how many trials of probability p the first success takes.
    python: torch.Tensor.geometric_
  geqrf:
    doc: factors a matrix as QR, leaving Q packed as Householder reflectors.
    python: [torch.geqrf, torch.Tensor.geqrf]
  ger:
    doc: multiplies every element of one vector by every element of another, giving a matrix.
    python: [torch.ger, torch.Tensor.ger]
  get_device:
    doc: gives the index of a tensor's device, or -1 on the CPU.
    python: [torch.Tensor.get_device, torch.get_device]
  glu:
    doc: halves a dimension, and multiplies the first half by the sigmoid of the second.
    python: torch.nn.functional.glu
  gradient:
    doc: approximates the derivatives of sampled values by finite differences.
    python: torch.gradient
  greater:
    doc: marks the elements that exceed other.
    python: [torch.greater, torch.Tensor.greater]
  greater_equal:
    doc: marks the elements that are at least other.
    python: [torch.greater_equal, torch.Tensor.greater_equal]
  grid_sampler:
    doc: reads images or volumes at a grid of coordinates between -1 and 1, interpolating.
    python: torch.nn.functional.grid_sample
  group_norm:
    doc: standardises each group of each sample's channels, then scales and shifts them.
    python: [torch.nn.functional.group_norm, torch.group_norm]
  _grouped_mm:
    doc: multiplies groups of matrices, which may differ in size, in one call.
    python: torch.nn.functional.grouped_mm
  gru:
    doc: runs layers of gated recurrent units over a sequence.
    python: torch.gru
    page: false
  gru_cell:
    doc: advances a gated recurrent unit by one step.
    python: torch.gru_cell
    page: false
  gt:
    doc: marks the elements that exceed other.
    python: [torch.gt, torch.Tensor.gt]
  hamming_window:
    doc: makes a Hamming window, a raised cosine that stops short of zero.
    python: torch.hamming_window
  hann_window:
    doc: makes a Hann window, a raised cosine that falls to zero.
    python: torch.hann_window
  hardshrink:
    doc: zeroes the elements that are within lambd of zero.
    python: [torch.nn.functional.hardshrink, torch.hardshrink, torch.Tensor.hardshrink]
  hardsigmoid:
    doc: rises in a straight line from 0 at -3 to 1 at 3, and is flat outside.
    python: torch.nn.functional.hardsigmoid
  hardswish:
    doc: multiplies each element by its hardsigmoid.
    python: torch.nn.functional.hardswish
  hardtanh:
    doc: limits each element to lie between min_val and max_val.
    python: torch.nn.functional.hardtanh
  hash_tensor:
    doc: reduces elements to a 64-bit hash, overall or along dimensions.
    python: [torch.hash_tensor, torch.Tensor.hash_tensor]
  heaviside:
    doc: gives 0 for negative elements, 1 for positive ones, and values for zeros.
    python: [torch.heaviside, torch.Tensor.heaviside]
  hinge_embedding_loss:
    doc: penalises distances labelled 1, and those labelled -1 that fall short of margin.
    python: [torch.nn.functional.hinge_embedding_loss, torch.hinge_embedding_loss]
  histc:
    doc: counts the elements in bins of equal width.
    python: [torch.histc, torch.Tensor.histc]
  histogram:
    doc: counts the elements in bins, and also gives the bins' edges.
    python: [torch.histogram, torch.Tensor.histogram]
  histogramdd:
    doc: counts points in a grid of bins, and also gives the bins' edges.
    python: torch.histogramdd
  hsplit:
    doc: cuts the columns, or a vector, into views.
    python: [torch.hsplit, torch.Tensor.hsplit]
  hspmm:
    doc: multiplies a sparse COO matrix by a dense one, giving sparse rows that are each dense.
    python: torch.hspmm
  hstack:
    doc: joins tensors along the second dimension, or vectors end to end.
    python: torch.hstack
  huber_loss:
    doc: penalises errors by half their square up to delta, and linearly beyond.
    python: torch.nn.functional.huber_loss
  hypot:
    doc: finds the root of the sum of two squares, element by element.
    python: [torch.hypot, torch.Tensor.hypot]
  i0:
    doc: evaluates the modified Bessel function I0 at each element.
    python: [torch.i0, torch.Tensor.i0]
  igamma:
    doc: finds the share of the gamma integral of self that lies below other.
    python: [torch.igamma, torch.Tensor.igamma]
  igammac:
    doc: finds the share of the gamma integral of self that lies above other.
    python: [torch.igammac, torch.Tensor.igammac]
  im2col:
    doc: lays the sliding patches of images out as columns.
    python: torch.nn.functional.unfold
  imag:
    doc: views the imaginary parts of complex elements.
    python: [torch.imag, torch.Tensor.imag]
  index:
    doc: picks elements by tensors of indices or masks, one for each leading dimension.
  index_add:
    doc: adds source's slices, times alpha, at the given positions along dim.
    python: [torch.index_add, torch.Tensor.index_add]
  index_copy:
    doc: writes source's slices at the given positions along dim.
    python: [torch.index_copy, torch.Tensor.index_copy]
  index_fill:
    doc: writes one value at the given positions along dim.
    python: [torch.Tensor.index_fill, torch.index_fill]
  index_put:
    doc: writes or accumulates values at the places that tensors of indices pick.
    python: [torch.Tensor.index_put, torch.index_put]
  index_reduce:
    doc: merges source's slices into the given positions along dim, by product, mean, maximum or minimum.
    python: [torch.index_reduce, torch.Tensor.index_reduce_]
  index_select:
    doc: copies out the slices at the given positions along dim.
    python: [torch.index_select, torch.Tensor.index_select]
  indices:
    doc: views the coordinates of a coalesced sparse COO tensor's entries.
    python: torch.Tensor.indices
  indices_copy:
    doc: gives what indices does, but in new memory.
    python: torch.indices_copy
    page: false
  inner:
    doc: multiplies two tensors and sums over the last dimension of both.
    python: [torch.inner, torch.Tensor.inner]
  instance_norm:
    doc: standardises each channel of each sample by itself, then scales and shifts it.
    python: [torch.nn.functional.instance_norm, torch.instance_norm]
  int_repr:
    doc: gives the integers that a quantised tensor stores.
    python: [torch.Tensor.int_repr, torch.int_repr]
  inverse:
    doc: inverts each square matrix.
    python: [torch.inverse, torch.Tensor.inverse]
  is_coalesced:
    doc: tells whether a sparse COO tensor is marked as sorted and free of duplicates.
    python: torch.Tensor.is_coalesced
  is_complex:
    doc: tells whether the dtype is a complex one.
    python: [torch.is_complex, torch.Tensor.is_complex]
  is_conj:
    doc: tells whether a tensor is a view that is yet to be conjugated.
    python: [torch.is_conj, torch.Tensor.is_conj]
  is_contiguous:
    doc: tells whether the elements lie densely in the order of a memory format.
    python: torch.Tensor.is_contiguous
  is_floating_point:
    doc: tells whether the dtype is a real floating-point one.
    python: [torch.is_floating_point, torch.Tensor.is_floating_point]
  is_inference:
    doc: tells whether a tensor was made in inference mode.
    python: [torch.is_inference, torch.Tensor.is_inference]
  is_leaf:
    doc: tells whether autograd recorded no operation as a tensor's source.
    python: torch.Tensor.is_leaf
  is_neg:
    doc: tells whether a tensor is a view that is yet to be negated.
    python: [torch.Tensor.is_neg, torch.is_neg]
    page: false
  is_nonzero:
    doc: tells whether a tensor's only element differs from zero.
    python: [torch.is_nonzero, torch.Tensor.is_nonzero]
  is_pinned:
    doc: tells whether a tensor is in page-locked host memory.
    python: torch.Tensor.is_pinned
  is_same_size:
    doc: tells whether two tensors have one shape.
    python: [torch.is_same_size, torch.Tensor.is_same_size]
    page: false
  is_set_to:
    doc: tells whether two tensors have the same storage, offset, sizes and strides.
    python: torch.Tensor.is_set_to
  is_signed:
    doc: tells whether the dtype can hold negative numbers.
    python: [torch.Tensor.is_signed, torch.is_signed]
  isclose:
    doc: marks the elements that are within atol, plus rtol times other's magnitude, of other.
    python: [torch.isclose, torch.Tensor.isclose]
  isfinite:
    doc: marks the elements that are neither infinite nor NaN.
    python: [torch.isfinite, torch.Tensor.isfinite]
  isin:
    doc: marks the elements that occur among the test elements.
    python: torch.isin
  isinf:
    doc: marks the infinities of either sign.
    python: [torch.isinf, torch.Tensor.isinf]
  isnan:
    doc: marks the NaNs.
    python: [torch.isnan, torch.Tensor.isnan]
  isneginf:
    doc: marks the negative infinities.
    python: [torch.isneginf, torch.Tensor.isneginf]
  isposinf:
    doc: marks the positive infinities.
    python: [torch.isposinf, torch.Tensor.isposinf]
  isreal:
    doc: marks the elements that have no imaginary part.
    python: [torch.isreal, torch.Tensor.isreal]
  istft:
    doc: rebuilds a signal from the overlapping spectra that stft gives.
    python: [torch.istft, torch.Tensor.istft]
  item:
    doc: reads a tensor's only element as a plain number.
    python: torch.Tensor.item
  kaiser_window:
    doc: makes a Kaiser window, whose taper is set by beta.
    python: torch.kaiser_window
  kl_div:
    doc: measures how far target diverges from a distribution given as log-probabilities.
    python: [torch.nn.functional.kl_div, torch.kl_div]
  kron:
    doc: builds the Kronecker product, in which each element of self scales a copy of other.
    python: [torch.kron, torch.Tensor.kron]
  kthvalue:
    doc: finds the value of rank k along a dimension, counting up from 1, and its index.
    python: [torch.kthvalue, torch.Tensor.kthvalue]
  l1_loss:
    doc: penalises errors by their magnitude.
    python: torch.nn.functional.l1_loss
  layer_norm:
    doc: standardises over the last dimensions, then scales and shifts.
    python: [torch.nn.functional.layer_norm, torch.layer_norm]
  lcm:
    doc: finds the smallest integer that both of each pair divide.
    python: [torch.lcm, torch.Tensor.lcm]
  ldexp:
    doc: scales each element by two to the power of other.
    python: [torch.ldexp, torch.Tensor.ldexp]
  le:
    doc: marks the elements that are at most other.
    python: [torch.le, torch.Tensor.le]
  leaky_relu:
    doc: keeps positive elements, and scales the others by negative_slope.
    python: torch.nn.functional.leaky_relu
  lerp:
    doc: moves from self toward end by the fraction weight.
    python: [torch.lerp, torch.Tensor.lerp]
  less:
    doc: marks the elements that are below other.
    python: [torch.less, torch.Tensor.less]
  less_equal:
    doc: marks the elements that are at most other.
    python: [torch.less_equal, torch.Tensor.less_equal]
  lgamma:
    doc: takes the log of the gamma function's magnitude at each element.
    python: [torch.lgamma, torch.Tensor.lgamma]
  linalg_cholesky:
    doc: factors a positive-definite matrix into a triangle times its conjugate transpose.
    python: torch.linalg.cholesky
  linalg_cholesky_ex:
    doc: factors like linalg_cholesky, but reports failure in a status tensor.
    python: torch.linalg.cholesky_ex
  linalg_cond:
    doc: finds each matrix's condition number under a chosen norm.
    python: torch.linalg.cond
  linalg_cross:
    doc: takes cross products along a dimension of size three.
    python: torch.linalg.cross
  linalg_det:
    doc: finds each square matrix's determinant.
    python: torch.linalg.det
  linalg_diagonal:
    doc: views the diagonal across two dimensions, as the last dimension.
    python: torch.linalg.diagonal
  linalg_eig:
    doc: finds a square matrix's eigenvalues and eigenvectors, as complex numbers.
    python: torch.linalg.eig
  linalg_eigh:
    doc: finds a symmetric or Hermitian matrix's eigenvalues, ascending, and its eigenvectors.
    python: torch.linalg.eigh
  linalg_eigvals:
    doc: finds only a square matrix's eigenvalues, as complex numbers.
    python: torch.linalg.eigvals
  linalg_eigvalsh:
    doc: finds only a symmetric or Hermitian matrix's eigenvalues, ascending.
    python: torch.linalg.eigvalsh
  linalg_householder_product:
    doc: multiplies packed Householder reflectors out into orthonormal columns.
    python: torch.linalg.householder_product
  linalg_inv:
    doc: inverts each square matrix.
    python: torch.linalg.inv
  linalg_inv_ex:
    doc: inverts each square matrix, and reports failure in a status tensor.
    python: torch.linalg.inv_ex
  linalg_ldl_factor:
    doc: factors a symmetric or Hermitian matrix into packed LDL form and pivots.
    python: torch.linalg.ldl_factor
  linalg_ldl_factor_ex:
    doc: factors like linalg_ldl_factor, but reports failure in a status tensor.
    python: torch.linalg.ldl_factor_ex
  linalg_ldl_solve:
    doc: solves a linear system, starting from packed LDL factors.
    python: torch.linalg.ldl_solve
  linalg_lstsq:
    doc: finds the X that brings AX nearest to B in squared error.
    python: torch.linalg.lstsq
  linalg_lu:
    doc: factors a matrix into a permutation, a lower triangle and an upper triangle.
    python: torch.linalg.lu
  linalg_lu_factor:
    doc: factors a matrix into packed LU form and pivots.
    python: torch.linalg.lu_factor
  linalg_lu_factor_ex:
    doc: factors like linalg_lu_factor, but reports failure in a status tensor.
    python: torch.linalg.lu_factor_ex
  linalg_lu_solve:
    doc: solves a linear system, starting from packed LU factors.
    python: torch.linalg.lu_solve
  linalg_matmul:
    doc: multiplies matrices or vectors, broadcasting over the leading dimensions.
    python: torch.linalg.matmul
  linalg_matrix_exp:
    doc: sums the exponential series of each square matrix.
    python: torch.linalg.matrix_exp
  linalg_matrix_norm:
    doc: measures each matrix by its Frobenius, nuclear or induced norm.
    python: torch.linalg.matrix_norm
  linalg_matrix_power:
    doc: multiplies a square matrix, or for negative n its inverse, by itself.
    python: torch.linalg.matrix_power
  linalg_matrix_rank:
    doc: counts each matrix's singular values that exceed a tolerance.
    python: torch.linalg.matrix_rank
  linalg_matrix_sqrth:
    doc: finds the square root of a symmetric or Hermitian positive-definite matrix.
    python: torch.linalg.matrix_sqrth
  linalg_multi_dot:
    doc: multiplies several matrices in the cheapest order.
    python: torch.linalg.multi_dot
  linalg_norm:
    doc: measures vectors or matrices by a norm, as ord and dim decide.
    python: torch.linalg.norm
  linalg_pinv:
    doc: finds each matrix's Moore-Penrose inverse.
    python: torch.linalg.pinv
  linalg_polar:
    doc: factors a matrix into orthonormal columns times a positive semi-definite matrix.
    python: torch.linalg.polar
  linalg_qr:
    doc: factors a matrix into orthonormal columns times an upper triangle.
    python: torch.linalg.qr
  linalg_slogdet:
    doc: finds each determinant as a sign and the log of a magnitude.
    python: torch.linalg.slogdet
  linalg_solve:
    doc: finds the X for which AX equals B, where A is square and invertible.
    python: torch.linalg.solve
  linalg_solve_ex:
    doc: solves like linalg_solve, but reports failure in a status tensor.
    python: torch.linalg.solve_ex
  linalg_solve_triangular:
    doc: finds the X for which AX equals B, where A is triangular.
    python: torch.linalg.solve_triangular
  linalg_svd:
    doc: factors a matrix into U, its singular values, and the conjugate transpose of V.
    python: torch.linalg.svd
  linalg_svdvals:
    doc: finds only a matrix's singular values, descending.
    python: torch.linalg.svdvals
  linalg_tensorinv:
    doc: inverts a tensor, taken as a matrix whose rows are its first ind dimensions.
    python: torch.linalg.tensorinv
  linalg_tensorsolve:
    doc: finds the X whose tensordot with self is other.
    python: torch.linalg.tensorsolve
  linalg_vander:
    doc: makes a matrix whose columns are rising powers of a vector.
    python: torch.linalg.vander
  linalg_vecdot:
    doc: takes dot products along a dimension, conjugating the first operand.
    python: torch.linalg.vecdot
  linalg_vector_norm:
    doc: measures a p-norm, overall or along dimensions.
    python: torch.linalg.vector_norm
  linear:
    doc: multiplies the input by the transpose of weight, and adds bias.
    python: torch.nn.functional.linear
  linspace:
    doc: spaces steps values evenly from start to end, both included.
    python: torch.linspace
  log:
    doc: takes each element's logarithm to base e.
    python: [torch.log, torch.Tensor.log]
  log10:
    doc: takes each element's logarithm to base 10.
    python: [torch.log10, torch.Tensor.log10]
  log1p:
    doc: takes the logarithm of one plus each element, accurately near zero.
    python: [torch.log1p, torch.Tensor.log1p]
  log2:
    doc: takes each element's logarithm to base 2.
    python: [torch.log2, torch.Tensor.log2]
  log_normal:
    doc: draws every element so that its logarithm is normal, with this mean and std.
    python: torch.Tensor.log_normal_
  log_sigmoid:
    doc: takes the log of each element's sigmoid in a stable way.
    python: torch.nn.functional.logsigmoid
  log_softmax:
    doc: turns scores into log-probabilities along a dimension, in a stable way.
    python: [torch.nn.functional.log_softmax, torch.log_softmax, torch.Tensor.log_softmax]
  logaddexp:
    doc: adds pairs of numbers that are held as natural logarithms.
    python: [torch.logaddexp, torch.Tensor.logaddexp]
  logaddexp2:
    doc: adds pairs of numbers that are held as logarithms to base 2.
    python: [torch.logaddexp2, torch.Tensor.logaddexp2]
  logcumsumexp:
    doc: finds the running total of numbers that are held as logarithms.
    python: [torch.logcumsumexp, torch.Tensor.logcumsumexp]
  logdet:
    doc: takes the logarithm of each square matrix's determinant.
    python: [torch.logdet, torch.Tensor.logdet]
  logical_and:
    doc: marks where both operands are not zero.
    python: [torch.logical_and, torch.Tensor.logical_and]
  logical_not:
    doc: marks the elements that are zero or false.
    python: [torch.logical_not, torch.Tensor.logical_not]
  logical_or:
    doc: marks where either operand is not zero.
    python: [torch.logical_or, torch.Tensor.logical_or]
  logical_xor:
    doc: marks where exactly one operand is not zero.
    python: [torch.logical_xor, torch.Tensor.logical_xor]
  logit:
    doc: turns probabilities into log-odds, which undoes sigmoid.
    python: [torch.logit, torch.Tensor.logit]
  logspace:
    doc: raises base to steps exponents that run evenly from start to end.
    python: torch.logspace
  logsumexp:
    doc: sums numbers that are held as logarithms along dimensions, without overflow.
    python: [torch.logsumexp, torch.Tensor.logsumexp]
  __lshift__:
    doc: moves each integer's bits to the left.
    python: torch.Tensor.__lshift__
    page: false
  lstm:
    doc: runs layers of long short-term memory over a sequence.
    python: torch.lstm
    page: false
  lstm_cell:
    doc: advances a long short-term memory by one step.
    python: torch.lstm_cell
    page: false
  lt:
    doc: marks the elements that are below other.
    python: [torch.lt, torch.Tensor.lt]
  lu_solve:
    doc: solves a linear system, starting from packed LU factors.
    python: [torch.lu_solve, torch.Tensor.lu_solve]
  lu_unpack:
    doc: expands packed LU factors and pivots into three matrices.
    python: torch.lu_unpack
  mH:
    doc: views each matrix as its conjugate transpose.
    python: torch.Tensor.mH
  mT:
    doc: views each matrix as its transpose.
    python: torch.Tensor.mT
  margin_ranking_loss:
    doc: penalises pairs that are not ordered as target says by at least margin.
    python: [torch.nn.functional.margin_ranking_loss, torch.margin_ranking_loss]
  masked_fill:
    doc: writes one value wherever mask is true.
    python: [torch.Tensor.masked_fill, torch.masked_fill]
  masked_scatter:
    doc: writes source's elements, in order, wherever mask is true.
    python: [torch.Tensor.masked_scatter, torch.masked_scatter]
  masked_select:
    doc: collects into a vector the elements where mask is true.
    python: [torch.masked_select, torch.Tensor.masked_select]
  matmul:
    doc: multiplies matrices or vectors, broadcasting over the leading dimensions.
    python: [torch.matmul, torch.Tensor.matmul]
  matrix_H:
    doc: views one matrix as its conjugate transpose.
    python: torch.Tensor.H
  matrix_exp:
    doc: sums the exponential series of each square matrix.
    python: [torch.matrix_exp, torch.Tensor.matrix_exp]
  matrix_power:
    doc: multiplies a square matrix, or for negative n its inverse, by itself.
    python: [torch.matrix_power, torch.Tensor.matrix_power]
  max:
    doc: finds the largest element, or those along a dimension with their indices, or the larger of each pair.
    python: [torch.max, torch.Tensor.max]
  max_pool1d:
    doc: keeps the largest value in a sliding 1-d window.
    python: [torch.nn.functional.max_pool1d, torch.max_pool1d]
  max_pool1d_with_indices:
    doc: keeps the largest value in a sliding 1-d window, and where it was.
    python: [torch.nn.functional.max_pool1d, torch.nn.functional.max_pool1d_with_indices]
  max_pool2d:
    doc: keeps the largest value in a sliding 2-d window.
    python: [torch.nn.functional.max_pool2d, torch.max_pool2d]
  max_pool2d_with_indices:
    doc: keeps the largest value in a sliding 2-d window, and where it was.
    python: [torch.nn.functional.max_pool2d, torch.nn.functional.max_pool2d_with_indices]
  max_pool3d:
    doc: keeps the largest value in a sliding 3-d window.
    python: [torch.nn.functional.max_pool3d, torch.max_pool3d]
  max_pool3d_with_indices:
    doc: keeps the largest value in a sliding 3-d window, and where it was.
    python: [torch.nn.functional.max_pool3d, torch.nn.functional.max_pool3d_with_indices]
  max_unpool2d:
    doc: puts the maxima of a 2-d pooling back in their places, among zeros.
    python: torch.nn.functional.max_unpool2d
  max_unpool3d:
    doc: puts the maxima of a 3-d pooling back in their places, among zeros.
    python: torch.nn.functional.max_unpool3d
  maximum:
    doc: picks the larger of each pair of elements, or NaN if either is.
    python: [torch.maximum, torch.Tensor.maximum]
  mean:
    doc: averages the elements, overall or along dimensions.
    python: [torch.mean, torch.Tensor.mean]
  median:
    doc: finds the middle value, or the lower of two, overall or along a dimension.
    python: [torch.median, torch.Tensor.median]
  meshgrid:
    doc: expands vectors of coordinates into one full grid for each.
    python: torch.meshgrid
  min:
    doc: finds the smallest element, or those along a dimension with their indices, or the smaller of each pair.
    python: [torch.min, torch.Tensor.min]
  minimum:
    doc: picks the smaller of each pair of elements, or NaN if either is.
    python: [torch.minimum, torch.Tensor.minimum]
  mish:
    doc: multiplies each element by the tanh of its softplus.
    python: torch.nn.functional.mish
  mm:
    doc: multiplies two matrices, with no broadcasting.
    python: [torch.mm, torch.Tensor.mm]
  mode:
    doc: finds the commonest value along a dimension, and an index of it.
    python: [torch.mode, torch.Tensor.mode]
  moveaxis:
    doc: views a tensor with some dimensions moved, and the others kept in order.
    python: [torch.moveaxis, torch.Tensor.moveaxis]
  movedim:
    doc: views a tensor with some dimensions moved, and the others kept in order.
    python: [torch.movedim, torch.Tensor.movedim]
  mse_loss:
    doc: penalises errors by their square.
    python: torch.nn.functional.mse_loss
  msort:
    doc: sorts along dimension 0, without giving the indices.
    python: [torch.msort, torch.Tensor.msort]
  mul:
    doc: multiplies element by element.
    python: [torch.mul, torch.Tensor.mul]
  multi_margin_loss:
    doc: penalises the classes whose scores come within margin of the right one's.
    python: torch.nn.functional.multi_margin_loss
  multilabel_margin_loss:
    doc: penalises the wrong classes whose scores come within 1 of any right one's.
    python: torch.nn.functional.multilabel_margin_loss
  multinomial:
    doc: draws indices in proportion to the weights in each row.
    python: [torch.multinomial, torch.Tensor.multinomial]
  multiply:
    doc: multiplies element by element.
    python: [torch.multiply, torch.Tensor.multiply]
  mv:
    doc: multiplies a matrix by a vector.
    python: [torch.mv, torch.Tensor.mv]
  mvlgamma:
    doc: takes the log of the p-dimensional gamma function at each element.
    python: [torch.mvlgamma, torch.Tensor.mvlgamma]
  nan_to_num:
    doc: puts finite numbers in place of NaNs and infinities.
    python: [torch.nan_to_num, torch.Tensor.nan_to_num]
  nanmean:
    doc: averages the elements that are not NaN.
    python: [torch.nanmean, torch.Tensor.nanmean]
  nanmedian:
    doc: finds the middle value among the elements that are not NaN.
    python: [torch.nanmedian, torch.Tensor.nanmedian]
  nanquantile:
    doc: finds quantiles among the elements that are not NaN.
    python: [torch.nanquantile, torch.Tensor.nanquantile]
  nansum:
    doc: adds up the elements that are not NaN.
    python: [torch.nansum, torch.Tensor.nansum]
  narrow:
    doc: views length positions of a dimension, from start on.
    python: [torch.narrow, torch.Tensor.narrow]
  narrow_copy:
    doc: gives what narrow does, but in new memory.
    python: [torch.narrow_copy, torch.Tensor.narrow_copy]
  native_channel_shuffle:
    doc: splits the channels into groups and interleaves them.
    python: [torch.nn.functional.native_channel_shuffle, torch.native_channel_shuffle]
    page: false
  ne:
    doc: marks the elements that differ from other.
    python: [torch.ne, torch.Tensor.ne]
  neg:
    doc: flips each element's sign.
    python: [torch.neg, torch.Tensor.neg]
  negative:
    doc: flips each element's sign.
    python: [torch.negative, torch.Tensor.negative]
  new_empty:
    doc: allocates a tensor with self's dtype and device without setting its elements.
    python: torch.Tensor.new_empty
  new_empty_strided:
    doc: allocates a tensor with given strides, and self's dtype and device, without setting its elements.
    python: torch.Tensor.new_empty_strided
  new_full:
    doc: makes a tensor of one value, with self's dtype and device.
    python: torch.Tensor.new_full
  new_ones:
    doc: makes a tensor of ones, with self's dtype and device.
    python: torch.Tensor.new_ones
  new_zeros:
    doc: makes a tensor of zeros, with self's dtype and device.
    python: torch.Tensor.new_zeros
  nextafter:
    doc: steps each element to the neighbouring float in the direction of other.
    python: [torch.nextafter, torch.Tensor.nextafter]
  nll_loss:
    doc: scores log-probabilities by minus the one at each target class.
    python: torch.nn.functional.nll_loss
  nll_loss_nd:
    doc: scores log-probabilities of any number of dimensions by minus the one at each target class.
    python: torch.nn.functional.nll_loss
  nonzero:
    doc: lists the coordinates of the elements that are not zero, one to a row.
    python: [torch.nonzero, torch.Tensor.nonzero]
  nonzero_numpy:
    doc: lists the coordinates of the elements that are not zero, as one tensor for each dimension.
    python: torch.nonzero
  nonzero_static:
    doc: lists the coordinates of the elements that are not zero, cut or padded to size rows.
    python: [torch.nonzero_static, torch.Tensor.nonzero_static]
  norm:
    doc: measures a p-norm, overall or along dimensions; prefer linalg_vector_norm.
    python: [torch.norm, torch.Tensor.norm]
  normal:
    doc: draws from Gaussian distributions with given means and standard deviations.
    python: [torch.normal, torch.Tensor.normal_]
  normal_functional:
    doc: draws from Gaussian distributions with given means and standard deviations.
    python: torch.Tensor.normal_
  not_equal:
    doc: marks the elements that differ from other.
    python: [torch.not_equal, torch.Tensor.not_equal]
  numel:
    doc: counts all of a tensor's elements.
    python: [torch.numel, torch.Tensor.numel]
  numpy_T:
    doc: views a tensor with its dimensions in the opposite order.
    python: torch.Tensor.T
  one_hot:
    doc: turns each class index into a vector of zeros with a single one.
    python: torch.nn.functional.one_hot
  ones:
    doc: makes a tensor of ones.
    python: torch.ones
  ones_like:
    doc: makes a tensor of ones shaped like self.
    python: torch.ones_like
  __or__:
    doc: keeps the bits that are set in either operand.
    python: torch.Tensor.__or__
    page: false
  orgqr:
    doc: multiplies packed Householder reflectors out into orthonormal columns.
    python: [torch.orgqr, torch.Tensor.orgqr]
  ormqr:
    doc: multiplies a matrix by the Q that geqrf left packed.
    python: [torch.ormqr, torch.Tensor.ormqr]
  outer:
    doc: multiplies every element of one vector by every element of another, giving a matrix.
    python: [torch.outer, torch.Tensor.outer]
  pad:
    doc: extends the edges, last dimension first, with a constant or by reflecting, replicating or wrapping.
    python: torch.nn.functional.pad
  pad_sequence:
    doc: stacks sequences of different lengths, padding them to the longest.
    python: torch.nn.utils.rnn.pad_sequence
  pairwise_distance:
    doc: measures the p-norm distance between matching rows of two tensors.
    python: [torch.nn.functional.pairwise_distance, torch.pairwise_distance]
  pdist:
    doc: measures the p-norm distance between every two rows of one matrix, as a flat list.
    python: [torch.nn.functional.pdist, torch.pdist]
  permute:
    doc: views a tensor with its dimensions in a new order.
    python: [torch.permute, torch.Tensor.permute]
  permute_copy:
    doc: gives what permute does, but in new memory.
    python: torch.permute_copy
    page: false
  pin_memory:
    doc: puts a tensor in page-locked host memory, for faster transfers to a GPU.
    python: torch.Tensor.pin_memory
  pinverse:
    doc: finds each matrix's Moore-Penrose inverse.
    python: [torch.pinverse, torch.Tensor.pinverse]
  pixel_shuffle:
    doc: trades channels for a greater height and width.
    python: [torch.nn.functional.pixel_shuffle, torch.pixel_shuffle]
  pixel_unshuffle:
    doc: trades height and width for more channels.
    python: [torch.nn.functional.pixel_unshuffle, torch.pixel_unshuffle]
  poisson:
    doc: draws a count from a Poisson distribution at each element's rate.
    python: torch.poisson
  poisson_nll_loss:
    doc: scores predicted rates, or their logs, against observed counts.
    python: [torch.nn.functional.poisson_nll_loss, torch.poisson_nll_loss]
  polar:
    doc: builds complex numbers from magnitudes and angles.
    python: torch.polar
  polygamma:
    doc: evaluates derivative number n of digamma at each element.
    python: [torch.polygamma, torch.Tensor.polygamma]
  positive:
    doc: gives the tensor back unchanged, as a unary plus does.
    python: [torch.positive, torch.Tensor.positive]
  pow:
    doc: raises bases to exponents, element by element.
    python: [torch.pow, torch.Tensor.pow]
  prelu:
    doc: keeps positive elements, and scales the others by a learnt slope.
    python: [torch.nn.functional.prelu, torch.prelu, torch.Tensor.prelu]
  prod:
    doc: multiplies the elements together, overall or along a dimension.
    python: [torch.prod, torch.Tensor.prod]
  promote_types:
    doc: finds the dtype to which arithmetic would promote two dtypes.
    python: torch.promote_types
  put:
    doc: writes or accumulates source at indices into the flattened tensor.
    python: [torch.Tensor.put, torch.put]
  q_per_channel_axis:
    doc: tells along which dimension a quantised tensor's scales vary.
    python: [torch.Tensor.q_per_channel_axis, torch.q_per_channel_axis]
  q_per_channel_scales:
    doc: gives a quantised tensor's scale for each channel.
    python: [torch.Tensor.q_per_channel_scales, torch.q_per_channel_scales]
  q_per_channel_zero_points:
    doc: gives the integer that stands for zero in each channel of a quantised tensor.
    python: [torch.Tensor.q_per_channel_zero_points, torch.q_per_channel_zero_points]
  q_scale:
    doc: gives the step between a quantised tensor's values.
    python: [torch.Tensor.q_scale, torch.q_scale]
  q_zero_point:
    doc: gives the integer that stands for zero in a quantised tensor.
    python: [torch.Tensor.q_zero_point, torch.q_zero_point]
  qscheme:
    doc: tells how a tensor is quantised.
    python: torch.Tensor.qscheme
  quantile:
    doc: finds the values below which the fractions q of the elements lie.
    python: [torch.quantile, torch.Tensor.quantile]
  quantize_per_channel:
    doc: turns floats into integers, with a scale and a zero point for each channel.
    python: torch.quantize_per_channel
  quantize_per_tensor:
    doc: turns floats into integers, with one scale and zero point.
    python: torch.quantize_per_tensor
  quantize_per_tensor_dynamic:
    doc: turns floats into integers, with a scale and a zero point fitted to their range.
    python: torch.quantize_per_tensor_dynamic
  quantized_batch_norm:
    doc: standardises each channel of a quantised tensor by given statistics.
    python: torch.quantized_batch_norm
  quantized_max_pool1d:
    doc: keeps the largest quantised value in a sliding 1-d window.
    python: torch.quantized_max_pool1d
  quantized_max_pool2d:
    doc: keeps the largest quantised value in a sliding 2-d window.
    python: torch.quantized_max_pool2d
  quantized_max_pool3d:
    doc: keeps the largest quantised value in a sliding 3-d window.
    python: torch.quantized_max_pool3d
    page: false
  rad2deg:
    doc: turns radians into degrees.
    python: [torch.rad2deg, torch.Tensor.rad2deg]
  rand:
    doc: draws a tensor of uniform numbers from 0 up to, but short of, 1.
    python: torch.rand
  rand_like:
    doc: draws uniform numbers from 0 up to, but short of, 1, in self's shape.
    python: torch.rand_like
  randint:
    doc: draws a tensor of integers from low up to, but short of, high.
    python: torch.randint
  randint_like:
    doc: draws integers from low up to, but short of, high, in self's shape.
    python: torch.randint_like
  randn:
    doc: draws a tensor of standard normal numbers.
    python: torch.randn
  randn_like:
    doc: draws standard normal numbers in self's shape.
    python: torch.randn_like
  random:
    doc: draws every element as a whole number, uniformly from a range.
    python: torch.Tensor.random_
  randperm:
    doc: shuffles the integers below n.
    python: torch.randperm
  range:
    doc: counts from start by step, up to and including end; prefer arange.
    python: torch.range
  ravel:
    doc: lays all the elements out as one contiguous vector.
    python: [torch.ravel, torch.Tensor.ravel]
  real:
    doc: views the real parts of the elements.
    python: [torch.real, torch.Tensor.real]
  reciprocal:
    doc: divides one by each element.
    python: [torch.reciprocal, torch.Tensor.reciprocal]
  record_stream:
    doc: keeps a tensor's memory from reuse until a stream's queued work is done.
    python: torch.Tensor.record_stream
  reflection_pad1d:
    doc: extends 1-d data by mirroring it at the edges.
    python: torch.nn.functional.pad
  reflection_pad2d:
    doc: extends 2-d data by mirroring it at the edges.
    python: torch.nn.functional.pad
  reflection_pad3d:
    doc: extends 3-d data by mirroring it at the edges.
    python: torch.nn.functional.pad
  relu:
    doc: replaces negative elements with zero.
    python: [torch.nn.functional.relu, torch.relu_, torch.Tensor.relu]
  relu6:
    doc: limits each element to lie between 0 and 6.
    python: torch.nn.functional.relu6
  remainder:
    doc: finds what is left after dividing, with the divisor's sign.
    python: [torch.remainder, torch.Tensor.remainder]
  renorm:
    doc: scales down the slices along dim whose p-norm exceeds maxnorm.
    python: [torch.renorm, torch.Tensor.renorm]
  repeat:
    doc: copies the whole tensor a given number of times along each dimension.
    python: torch.Tensor.repeat
  repeat_interleave:
    doc: repeats each element in a run, before going on to the next.
    python: [torch.repeat_interleave, torch.Tensor.repeat_interleave]
  replication_pad1d:
    doc: extends 1-d data by repeating its edges.
    python: torch.nn.functional.pad
  replication_pad2d:
    doc: extends 2-d data by repeating its edges.
    python: torch.nn.functional.pad
  replication_pad3d:
    doc: extends 3-d data by repeating its edges.
    python: torch.nn.functional.pad
  requires_grad:
    doc: sets whether autograd tracks a tensor.
    python: torch.Tensor.requires_grad_
  reshape:
    doc: gives the same elements a new shape, as a view if it can and else as a copy.
    python: [torch.reshape, torch.Tensor.reshape]
  reshape_as:
    doc: gives the same elements other's shape, as a view if it can and else as a copy.
    python: torch.Tensor.reshape_as
  resize:
    doc: changes the shape over the same storage, which grows with unset elements if it must.
    python: torch.Tensor.resize_
  resize_as:
    doc: resizes a tensor to another's shape, leaving any new elements unset.
    python: torch.Tensor.resize_as_
  resolve_conj:
    doc: carries out a view's pending conjugation, if it has one.
    python: [torch.resolve_conj, torch.Tensor.resolve_conj]
  resolve_neg:
    doc: carries out a view's pending negation, if it has one.
    python: [torch.resolve_neg, torch.Tensor.resolve_neg]
  result_type:
    doc: finds the dtype that arithmetic on two operands would give.
    python: torch.result_type
  retain_grad:
    doc: makes backward keep the gradient of a tensor that is not a leaf.
    python: torch.Tensor.retain_grad
  retains_grad:
    doc: tells whether backward keeps the gradient of a tensor that is not a leaf.
    python: torch.Tensor.retains_grad
  rms_norm:
    doc: divides by the root mean square over the last dimensions, then scales.
    python: [torch.nn.functional.rms_norm, torch.rms_norm]
  rnn_relu:
    doc: runs plain recurrent layers with ReLU over a sequence.
    python: torch.rnn_relu
    page: false
  rnn_relu_cell:
    doc: advances a plain recurrent layer with ReLU by one step.
    python: torch.rnn_relu_cell
    page: false
  rnn_tanh:
    doc: runs plain recurrent layers with tanh over a sequence.
    python: torch.rnn_tanh
    page: false
  rnn_tanh_cell:
    doc: advances a plain recurrent layer with tanh by one step.
    python: torch.rnn_tanh_cell
    page: false
  roll:
    doc: shifts elements along dimensions, wrapping around at the ends.
    python: [torch.roll, torch.Tensor.roll]
  rot90:
    doc: turns a tensor by k quarter turns in the plane of two dimensions.
    python: [torch.rot90, torch.Tensor.rot90]
  round:
    doc: rounds each element to the nearest, with ties going to even.
    python: [torch.round, torch.Tensor.round]
  row_indices:
    doc: views the row of each stored entry of a CSC or BSC tensor.
    python: torch.Tensor.row_indices
    page: false
  row_indices_copy:
    doc: gives what row_indices does, but in new memory.
    python: torch.row_indices_copy
    page: false
  row_stack:
    doc: joins tensors along the first dimension, taking vectors as rows.
    python: torch.row_stack
  rrelu:
    doc: scales negative elements by random slopes while training, and by their mean otherwise.
    python: [torch.nn.functional.rrelu, torch.rrelu_]
  __rshift__:
    doc: moves each integer's bits to the right, keeping its sign.
    python: torch.Tensor.__rshift__
    page: false
  rsqrt:
    doc: divides one by each element's square root.
    python: [torch.rsqrt, torch.Tensor.rsqrt]
  rsub:
    doc: subtracts self, times alpha, from other.
    python: torch.rsub
    page: false
  scalar_tensor:
    doc: makes a tensor of no dimensions from a number.
    python: torch.scalar_tensor
    page: false
  scaled_dot_product_attention:
    doc: averages the values, weighted by the softmax of each query's scaled products with the keys.
    python: torch.nn.functional.scaled_dot_product_attention
  _scaled_grouped_mm_v2:
    doc: multiplies groups of low-precision matrices, applying their scales.
    python: torch.nn.functional.scaled_grouped_mm
  _scaled_mm_v2:
    doc: multiplies two low-precision matrices, applying their scales.
    python: torch.nn.functional.scaled_mm
  scatter:
    doc: writes values at the positions along dim that index gives.
    python: [torch.scatter, torch.Tensor.scatter]
  scatter_add:
    doc: adds src's values at the positions along dim that index gives.
    python: [torch.scatter_add, torch.Tensor.scatter_add]
  scatter_reduce:
    doc: merges src's values into the positions along dim that index gives, by a chosen reduction.
    python: [torch.scatter_reduce, torch.Tensor.scatter_reduce]
  searchsorted:
    doc: finds where values would be inserted to keep a sequence sorted.
    python: torch.searchsorted
  segment_reduce:
    doc: reduces consecutive runs of elements, given by their lengths or offsets.
    python: torch.segment_reduce
  select:
    doc: views one position of a dimension, which is dropped.
    python: [torch.select, torch.Tensor.select]
  select_copy:
    doc: gives what select does, but in new memory.
    python: torch.select_copy
    page: false
  select_scatter:
    doc: copies self, with src written over one position of a dimension.
    python: [torch.select_scatter, torch.Tensor.select_scatter]
  selu:
    doc: is elu with the fixed scales that keep activations near mean 0 and variance 1.
    python: [torch.nn.functional.selu, torch.selu_]
  set:
    doc: points a tensor at other storage, sizes and strides.
    python: torch.Tensor.set_
  sgn:
    doc: divides each real or complex element by its magnitude, leaving zeros.
    python: [torch.sgn, torch.Tensor.sgn]
  sigmoid:
    doc: squashes each element to between 0 and 1 along the logistic curve.
    python: [torch.sigmoid, torch.nn.functional.sigmoid, torch.Tensor.sigmoid]
  sign:
    doc: maps each element to -1, 0 or 1 by its sign.
    python: [torch.sign, torch.Tensor.sign]
  signbit:
    doc: marks the elements whose sign bit is set, negative zero included.
    python: [torch.signbit, torch.Tensor.signbit]
  silu:
    doc: multiplies each element by its sigmoid.
    python: torch.nn.functional.silu
  sin:
    doc: takes the sine of angles in radians.
    python: [torch.sin, torch.Tensor.sin]
  sinc:
    doc: maps each x to sin(pi x) / (pi x), and 0 to 1.
    python: [torch.sinc, torch.Tensor.sinc]
  sinh:
    doc: takes each element's hyperbolic sine.
    python: [torch.sinh, torch.Tensor.sinh]
  size:
    doc: gives the length of one dimension, or of each.
    python: torch.Tensor.size
  slice:
    doc: views a dimension from start, by step, stopping short of end.
  slice_copy:
    doc: gives what slice does, but in new memory.
    python: torch.slice_copy
    page: false
  slice_scatter:
    doc: copies self, with src written over a slice of a dimension.
    python: [torch.slice_scatter, torch.Tensor.slice_scatter]
  slogdet:
    doc: finds each determinant as a sign and the log of a magnitude.
    python: [torch.slogdet, torch.Tensor.slogdet]
  smm:
    doc: multiplies a sparse matrix by a dense one, giving a sparse one.
    python: [torch.smm, torch.Tensor.smm]
  smooth_l1_loss:
    doc: penalises errors quadratically up to beta, and with slope one beyond.
    python: torch.nn.functional.smooth_l1_loss
  soft_margin_loss:
    doc: scores predictions against labels of 1 and -1 by their logistic loss.
    python: torch.nn.functional.soft_margin_loss
  softmax:
    doc: turns scores into probabilities that sum to one along a dimension.
    python: [torch.nn.functional.softmax, torch.softmax, torch.Tensor.softmax]
  softplus:
    doc: maps each x to log1p(exp(beta x)) / beta, a smooth form of relu.
    python: torch.nn.functional.softplus
  softshrink:
    doc: moves each element toward zero by lambd, stopping at zero.
    python: torch.nn.functional.softshrink
  sort:
    doc: orders the elements along a dimension, and also gives where each came from.
    python: [torch.sort, torch.Tensor.sort]
  _sparse_addmm:
    doc: adds alpha times a sparse matrix's product with a dense one to beta times self.
    python: torch.sparse.addmm
  sparse_bsc_tensor:
    doc: builds a sparse tensor of dense blocks, compressed by column.
    python: torch.sparse_bsc_tensor
  sparse_bsr_tensor:
    doc: builds a sparse tensor of dense blocks, compressed by row.
    python: torch.sparse_bsr_tensor
  sparse_compressed_tensor:
    doc: builds a sparse tensor in whichever compressed layout is given.
    python: torch.sparse_compressed_tensor
  sparse_coo_tensor:
    doc: builds a sparse tensor from coordinates and their values.
    python: torch.sparse_coo_tensor
  sparse_csc_tensor:
    doc: builds a sparse tensor that is compressed by column.
    python: torch.sparse_csc_tensor
  sparse_csr_tensor:
    doc: builds a sparse tensor that is compressed by row.
    python: torch.sparse_csr_tensor
  sparse_dim:
    doc: counts the dimensions that are stored sparsely.
    python: torch.Tensor.sparse_dim
  _sparse_log_softmax:
    doc: takes the log_softmax of a sparse tensor's stored entries only.
    python: torch.sparse.log_softmax
  sparse_mask:
    doc: keeps only the elements at a sparse mask's indices, as a sparse tensor.
    python: torch.Tensor.sparse_mask
  _sparse_mm:
    doc: multiplies a sparse matrix by a sparse or a dense one.
    python: torch.sparse.mm
  sparse_resize:
    doc: changes a sparse tensor's shape, keeping its entries.
    python: torch.Tensor.sparse_resize_
  sparse_resize_and_clear:
    doc: changes a sparse tensor's shape, dropping its entries.
    python: torch.Tensor.sparse_resize_and_clear_
  sparse_sampled_addmm:
    doc: does addmm only at the places where the sparse self has entries.
    python: torch.sparse.sampled_addmm
  _sparse_softmax:
    doc: takes the softmax of a sparse tensor's stored entries only.
    python: torch.sparse.softmax
  _sparse_sum:
    doc: adds up a sparse tensor's entries, overall or along dimensions.
    python: torch.sparse.sum
  _spdiags:
    doc: builds a sparse matrix from diagonals and their offsets.
    python: torch.sparse.spdiags
  special_airy_ai:
    doc: evaluates Airy's Ai at each element.
    python: torch.special.airy_ai
  special_bessel_j0:
    doc: evaluates Bessel's J0 at each element.
    python: torch.special.bessel_j0
  special_bessel_j1:
    doc: evaluates Bessel's J1 at each element.
    python: torch.special.bessel_j1
  special_bessel_y0:
    doc: evaluates Bessel's Y0 at each element.
    python: torch.special.bessel_y0
  special_bessel_y1:
    doc: evaluates Bessel's Y1 at each element.
    python: torch.special.bessel_y1
  special_chebyshev_polynomial_t:
    doc: evaluates Chebyshev's polynomial T of degree n at x.
    python: torch.special.chebyshev_polynomial_t
  special_chebyshev_polynomial_u:
    doc: evaluates Chebyshev's polynomial U of degree n at x.
    python: torch.special.chebyshev_polynomial_u
  special_chebyshev_polynomial_v:
    doc: evaluates Chebyshev's polynomial V of degree n at x.
    python: torch.special.chebyshev_polynomial_v
  special_chebyshev_polynomial_w:
    doc: evaluates Chebyshev's polynomial W of degree n at x.
    python: torch.special.chebyshev_polynomial_w
  special_digamma:
    doc: evaluates the derivative of log-gamma at each element.
    python: torch.special.digamma
  special_entr:
    doc: maps each x to minus x log(x), its term in an entropy.
    python: torch.special.entr
  special_erf:
    doc: evaluates Gauss's error function at each element.
    python: torch.special.erf
  special_erfc:
    doc: evaluates one minus erf, accurately for large elements.
    python: torch.special.erfc
  special_erfcx:
    doc: evaluates erfc at each x, times the exponential of x squared.
    python: torch.special.erfcx
  special_erfinv:
    doc: finds the number whose erf is each element.
    python: torch.special.erfinv
  special_exp2:
    doc: raises 2 to each element.
    python: torch.special.exp2
  special_expit:
    doc: squashes each element to between 0 and 1 along the logistic curve.
    python: torch.special.expit
  special_expm1:
    doc: raises e to each element and subtracts one, accurately near zero.
    python: torch.special.expm1
  special_gammainc:
    doc: finds the share of the gamma integral of self that lies below other.
    python: torch.special.gammainc
  special_gammaincc:
    doc: finds the share of the gamma integral of self that lies above other.
    python: torch.special.gammaincc
  special_gammaln:
    doc: takes the log of the gamma function's magnitude at each element.
    python: torch.special.gammaln
  special_hermite_polynomial_h:
    doc: evaluates the physicists' Hermite polynomial of degree n at x.
    python: torch.special.hermite_polynomial_h
  special_hermite_polynomial_he:
    doc: evaluates the probabilists' Hermite polynomial of degree n at x.
    python: torch.special.hermite_polynomial_he
  special_i0:
    doc: evaluates the modified Bessel function I0 at each element.
    python: torch.special.i0
  special_i0e:
    doc: evaluates the modified Bessel function I0 at each x, divided by exp(abs(x)).
    python: torch.special.i0e
  special_i1:
    doc: evaluates the modified Bessel function I1 at each element.
    python: torch.special.i1
  special_i1e:
    doc: evaluates the modified Bessel function I1 at each x, divided by exp(abs(x)).
    python: torch.special.i1e
  special_laguerre_polynomial_l:
    doc: evaluates Laguerre's polynomial of degree n at x.
    python: torch.special.laguerre_polynomial_l
  special_legendre_polynomial_p:
    doc: evaluates Legendre's polynomial of degree n at x.
    python: torch.special.legendre_polynomial_p
  special_log1p:
    doc: takes the logarithm of one plus each element, accurately near zero.
    python: torch.special.log1p
  special_log_ndtr:
    doc: finds the log of the standard normal probability of lying below each element.
    python: torch.special.log_ndtr
  special_log_softmax:
    doc: turns scores into log-probabilities along a dimension, in a stable way.
    python: torch.special.log_softmax
  special_logit:
    doc: turns probabilities into log-odds, which undoes sigmoid.
    python: torch.special.logit
  special_logsumexp:
    doc: sums numbers that are held as logarithms along dimensions, without overflow.
    python: torch.special.logsumexp
  special_modified_bessel_i0:
    doc: evaluates the modified Bessel function I0 at each element.
    python: torch.special.modified_bessel_i0
  special_modified_bessel_i1:
    doc: evaluates the modified Bessel function I1 at each element.
    python: torch.special.modified_bessel_i1
  special_modified_bessel_k0:
    doc: evaluates the modified Bessel function K0 at each element.
    python: torch.special.modified_bessel_k0
  special_modified_bessel_k1:
    doc: evaluates the modified Bessel function K1 at each element.
    python: torch.special.modified_bessel_k1
  special_multigammaln:
    doc: takes the log of the p-dimensional gamma function at each element.
    python: torch.special.multigammaln
  special_ndtr:
    doc: finds the standard normal probability of lying below each element.
    python: torch.special.ndtr
  special_ndtri:
    doc: finds the standard normal quantile of each probability.
    python: torch.special.ndtri
  special_polygamma:
    doc: evaluates derivative number n of digamma at each element.
    python: torch.special.polygamma
  special_psi:
    doc: evaluates the derivative of log-gamma at each element.
    python: torch.special.psi
  special_round:
    doc: rounds each element to the nearest, with ties going to even.
    python: torch.special.round
  special_scaled_modified_bessel_k0:
    doc: evaluates the modified Bessel function K0 at each x, times exp(x).
    python: torch.special.scaled_modified_bessel_k0
  special_scaled_modified_bessel_k1:
    doc: evaluates the modified Bessel function K1 at each x, times exp(x).
    python: torch.special.scaled_modified_bessel_k1
  special_shifted_chebyshev_polynomial_t:
    doc: evaluates Chebyshev's polynomial T of degree n at 2x - 1.
    python: torch.special.shifted_chebyshev_polynomial_t
  special_shifted_chebyshev_polynomial_u:
    doc: evaluates Chebyshev's polynomial U of degree n at 2x - 1.
    python: torch.special.shifted_chebyshev_polynomial_u
  special_shifted_chebyshev_polynomial_v:
    doc: evaluates Chebyshev's polynomial V of degree n at 2x - 1.
    python: torch.special.shifted_chebyshev_polynomial_v
  special_shifted_chebyshev_polynomial_w:
    doc: evaluates Chebyshev's polynomial W of degree n at 2x - 1.
    python: torch.special.shifted_chebyshev_polynomial_w
  special_sinc:
    doc: maps each x to sin(pi x) / (pi x), and 0 to 1.
    python: torch.special.sinc
  special_softmax:
    doc: turns scores into probabilities that sum to one along a dimension.
    python: torch.special.softmax
  special_spherical_bessel_j0:
    doc: maps each x to sin(x) / x, and 0 to 1.
    python: torch.special.spherical_bessel_j0
  special_xlog1py:
    doc: multiplies self by log1p of other, giving zero where self is zero unless other is NaN.
    python: torch.special.xlog1py
  special_xlogy:
    doc: multiplies self by the log of other, giving zero where self is zero unless other is NaN.
    python: torch.special.xlogy
  special_zeta:
    doc: evaluates Hurwitz's zeta, with exponent self and offset other.
    python: torch.special.zeta
  split:
    doc: cuts a dimension into views of one length, or of listed lengths.
    python: [torch.split, torch.Tensor.split]
  split_copy:
    doc: gives what split does, but in new memory.
    python: torch.split_copy
    page: false
  split_with_sizes:
    doc: cuts a dimension into views of listed lengths.
    python: [torch.split_with_sizes, torch.Tensor.split_with_sizes]
    page: false
  split_with_sizes_copy:
    doc: gives what split_with_sizes does, but in new memory.
    python: torch.split_with_sizes_copy
    page: false
  _spsolve:
    doc: finds the X for which AX equals B, where A is a sparse CSR matrix.
    python: torch.sparse.spsolve
  sqrt:
    doc: takes each element's square root.
    python: [torch.sqrt, torch.Tensor.sqrt]
  square:
    doc: multiplies each element by itself.
    python: [torch.square, torch.Tensor.square]
  squeeze:
    doc: drops dimensions of size one, keeping the same memory.
    python: [torch.squeeze, torch.Tensor.squeeze]
  squeeze_copy:
    doc: gives what squeeze does, but in new memory.
    python: torch.squeeze_copy
    page: false
  sspaddmm:
    doc: does addmm for a sparse self and mat1, giving a sparse result.
    python: [torch.sspaddmm, torch.Tensor.sspaddmm]
  stack:
    doc: joins tensors of one shape along a new dimension.
    python: torch.stack
  std:
    doc: finds the standard deviation, overall or along dimensions.
    python: [torch.std, torch.Tensor.std]
  std_mean:
    doc: finds both the standard deviation and the mean, overall or along dimensions.
    python: torch.std_mean
  stft:
    doc: takes the Fourier spectrum of each of a signal's overlapping windows.
    python: [torch.stft, torch.Tensor.stft]
  storage_offset:
    doc: tells how many elements into its storage a tensor starts.
    python: torch.Tensor.storage_offset
  stride:
    doc: tells how many elements apart a dimension's neighbours lie in memory.
    python: torch.Tensor.stride
  sub:
    doc: subtracts other, times alpha, from each element.
    python: [torch.sub, torch.Tensor.sub]
  subtract:
    doc: subtracts other, times alpha, from each element.
    python: [torch.subtract, torch.Tensor.subtract]
  sum:
    doc: adds up the elements, overall or along dimensions.
    python: [torch.sum, torch.Tensor.sum]
  sum_to_size:
    doc: undoes broadcasting by summing down to a shape.
    python: torch.Tensor.sum_to_size
  svd:
    doc: factors a matrix into U, its singular values, and V; prefer linalg_svd.
    python: [torch.svd, torch.Tensor.svd]
  swapaxes:
    doc: exchanges two dimensions, keeping the same memory.
    python: [torch.swapaxes, torch.Tensor.swapaxes]
  swapdims:
    doc: exchanges two dimensions, keeping the same memory.
    python: [torch.swapdims, torch.Tensor.swapdims]
  t:
    doc: exchanges a matrix's rows and columns, keeping the same memory.
    python: [torch.t, torch.Tensor.t]
  t_copy:
    doc: gives what t does, but in new memory.
    python: torch.t_copy
    page: false
  take:
    doc: picks elements by indices into the flattened tensor.
    python: [torch.take, torch.Tensor.take]
  take_along_dim:
    doc: picks elements along a dimension by indices such as argsort gives.
    python: [torch.take_along_dim, torch.Tensor.take_along_dim]
  tan:
    doc: takes the tangent of angles in radians.
    python: [torch.tan, torch.Tensor.tan]
  tanh:
    doc: takes each element's hyperbolic tangent, which lies between -1 and 1.
    python: [torch.tanh, torch.nn.functional.tanh, torch.Tensor.tanh]
  tensor_split:
    doc: cuts a dimension into a number of nearly equal views, or at given indices.
    python: [torch.tensor_split, torch.Tensor.tensor_split]
  tensordot:
    doc: multiplies two tensors and sums over chosen pairs of dimensions.
    python: torch.tensordot
  threshold:
    doc: puts value in place of the elements that do not exceed threshold.
    python: [torch.nn.functional.threshold, torch.threshold_]
  tile:
    doc: copies the whole tensor a given number of times along its last dimensions.
    python: [torch.tile, torch.Tensor.tile]
  to:
    doc: converts to another dtype or device, copying only if it must or is told to.
    python: torch.Tensor.to
  to_dense:
    doc: converts a sparse or oneDNN tensor to an ordinary strided one.
    python: torch.Tensor.to_dense
  to_mkldnn:
    doc: converts a tensor to oneDNN's layout.
    python: torch.Tensor.to_mkldnn
  to_padded_tensor:
    doc: converts a nested tensor to an ordinary one by padding its parts.
    python: torch.Tensor.to_padded_tensor
    page: false
  to_sparse:
    doc: converts to a sparse layout, by default that of coordinates.
    python: torch.Tensor.to_sparse
  to_sparse_bsc:
    doc: converts to sparse blocks that are compressed by column.
    python: torch.Tensor.to_sparse_bsc
  to_sparse_bsr:
    doc: converts to sparse blocks that are compressed by row.
    python: torch.Tensor.to_sparse_bsr
  to_sparse_csc:
    doc: converts to the sparse layout that is compressed by column.
    python: torch.Tensor.to_sparse_csc
  to_sparse_csr:
    doc: converts to the sparse layout that is compressed by row.
    python: torch.Tensor.to_sparse_csr
  topk:
    doc: finds the k greatest or least values along a dimension, and their indices.
    python: [torch.topk, torch.Tensor.topk]
  trace:
    doc: adds up a matrix's main diagonal.
    python: [torch.trace, torch.Tensor.trace]
  transpose:
    doc: exchanges two dimensions, keeping the same memory.
    python: [torch.transpose, torch.Tensor.transpose]
  transpose_copy:
    doc: gives what transpose does, but in new memory.
    python: torch.transpose_copy
    page: false
  trapezoid:
    doc: integrates samples along a dimension by the trapezoid rule.
    python: torch.trapezoid
  trapz:
    doc: integrates samples along a dimension by the trapezoid rule.
    python: torch.trapz
  triangular_solve:
    doc: solves a triangular system; prefer linalg_solve_triangular.
    python: [torch.triangular_solve, torch.Tensor.triangular_solve]
  tril:
    doc: zeroes what lies above a diagonal of each matrix.
    python: [torch.tril, torch.Tensor.tril]
  tril_indices:
    doc: lists the rows and columns of a matrix's lower triangle.
    python: torch.tril_indices
  triplet_margin_loss:
    doc: penalises anchors that are not nearer their positive than their negative by margin.
    python: [torch.nn.functional.triplet_margin_loss, torch.triplet_margin_loss]
  triu:
    doc: zeroes what lies below a diagonal of each matrix.
    python: [torch.triu, torch.Tensor.triu]
  triu_indices:
    doc: lists the rows and columns of a matrix's upper triangle.
    python: torch.triu_indices
  true_divide:
    doc: divides element by element, giving floats even for integers.
    python: [torch.true_divide, torch.Tensor.true_divide]
  trunc:
    doc: drops each element's fraction, rounding toward zero.
    python: [torch.trunc, torch.Tensor.trunc]
  type_as:
    doc: converts to other's dtype and device.
    python: torch.Tensor.type_as
  unbind:
    doc: takes a dimension apart into one view for each position.
    python: [torch.unbind, torch.Tensor.unbind]
  unbind_copy:
    doc: gives what unbind does, but in new memory.
    python: torch.unbind_copy
    page: false
  unflatten:
    doc: views one dimension as several.
    python: [torch.unflatten, torch.Tensor.unflatten]
  unfold:
    doc: views the sliding windows along a dimension, adding a last dimension for their contents.
    python: torch.Tensor.unfold
  unfold_copy:
    doc: gives what unfold does, but in new memory.
    python: torch.unfold_copy
    page: false
  uniform:
    doc: draws every element uniformly between two bounds.
    python: torch.Tensor.uniform_
  _unique2:
    doc: finds the distinct elements, and on request their counts and an inverse index.
    python: [torch.unique, torch.Tensor.unique]
  unique_consecutive:
    doc: collapses each run of equal neighbours into one.
    python: [torch.unique_consecutive, torch.Tensor.unique_consecutive]
  unique_dim:
    doc: finds the distinct slices along a dimension, and on request their counts and an inverse index.
    python: [torch.unique, torch.Tensor.unique]
  unsafe_chunk:
    doc: cuts like chunk, but autograd does not check changes made in place.
    python: [torch.unsafe_chunk, torch.Tensor.unsafe_chunk]
    page: false
  unsafe_split:
    doc: cuts like split, but autograd does not check changes made in place.
    python: [torch.unsafe_split, torch.Tensor.unsafe_split]
    page: false
  unsqueeze:
    doc: inserts a dimension of size one, keeping the same memory.
    python: [torch.unsqueeze, torch.Tensor.unsqueeze]
  unsqueeze_copy:
    doc: gives what unsqueeze does, but in new memory.
    python: torch.unsqueeze_copy
    page: false
  upsample_bicubic2d:
    doc: resizes images by bicubic interpolation.
    python: torch.nn.functional.interpolate
  upsample_bilinear2d:
    doc: resizes images by bilinear interpolation.
    python: torch.nn.functional.interpolate
  upsample_linear1d:
    doc: resizes 1-d data by linear interpolation.
    python: torch.nn.functional.interpolate
  upsample_nearest1d:
    doc: resizes 1-d data by repeating the nearest element.
    python: torch.nn.functional.interpolate
  upsample_nearest2d:
    doc: resizes 2-d data by repeating the nearest element.
    python: torch.nn.functional.interpolate
  upsample_nearest3d:
    doc: resizes 3-d data by repeating the nearest element.
    python: torch.nn.functional.interpolate
  upsample_trilinear3d:
    doc: resizes volumes by trilinear interpolation.
    python: torch.nn.functional.interpolate
  values:
    doc: views the entries that a sparse or nested tensor stores.
    python: torch.Tensor.values
  values_copy:
    doc: gives what values does, but in new memory.
    python: torch.values_copy
    page: false
  vander:
    doc: makes a matrix whose columns are powers of a vector, falling unless increasing is set.
    python: torch.vander
  var:
    doc: finds the variance, overall or along dimensions.
    python: [torch.var, torch.Tensor.var]
  var_mean:
    doc: finds both the variance and the mean, overall or along dimensions.
    python: torch.var_mean
  vdot:
    doc: sums the products of two vectors' elements, conjugating the first.
    python: [torch.vdot, torch.Tensor.vdot]
  view:
    doc: sees the same memory in another shape or dtype, and fails if the strides do not allow it.
    python: torch.Tensor.view
  view_as:
    doc: sees the same memory in other's shape, and fails if the strides do not allow it.
    python: torch.Tensor.view_as
  view_as_complex:
    doc: sees a last dimension of two floats as complex numbers.
    python: torch.view_as_complex
  view_as_complex_copy:
    doc: gives what view_as_complex does, but in new memory.
    python: torch.view_as_complex_copy
    page: false
  view_as_real:
    doc: sees complex numbers as a last dimension of two floats.
    python: torch.view_as_real
  view_as_real_copy:
    doc: gives what view_as_real does, but in new memory.
    python: torch.view_as_real_copy
    page: false
  view_copy:
    doc: gives what view does, but in new memory.
    python: torch.view_copy
    page: false
  vsplit:
    doc: cuts the rows into views.
    python: [torch.vsplit, torch.Tensor.vsplit]
  vstack:
    doc: joins tensors along the first dimension, taking vectors as rows.
    python: torch.vstack
  where:
    doc: picks from self where condition holds and from other elsewhere, or lists where it holds.
    python: [torch.where, torch.Tensor.where]
  xlogy:
    doc: multiplies self by the log of other, giving zero where self is zero unless other is NaN.
    python: [torch.xlogy, torch.Tensor.xlogy]
  __xor__:
    doc: keeps the bits that are set in exactly one operand.
    python: torch.Tensor.__xor__
    page: false
  zero:
    doc: sets every element to zero.
    python: [torch.Tensor.zero_, torch.zero_]
  zeros:
    doc: makes a tensor of zeros.
    python: torch.zeros
  zeros_like:
    doc: makes a tensor of zeros shaped like self.
    python: torch.zeros_like

# The nearest name in Python of what is no operator. Classes, `functional` and nn.init get theirs by rule.
runtime:
  autodiff.grad: torch.func.grad
  autodiff.grad_and_value: torch.func.grad_and_value
  autodiff.hessian: torch.func.hessian
  autodiff.jacobian: [torch.func.jacrev, torch.func.jacfwd]
  autodiff.jvp: torch.func.jvp
  autodiff.vjp: torch.func.vjp
  autodiff.vmap: [torch.func.vmap, torch.vmap]
  autograd_grad: torch.autograd.grad
  backward: torch.Tensor.backward
  current_stream: torch.cuda.current_stream
  datasets.random_split: torch.utils.data.random_split
  default_dtype: torch.get_default_dtype
  device_available: torch.cuda.is_available
  device_count: torch.cuda.device_count
  device_of: torch.Tensor.device
  dist.init_process_group: torch.distributed.init_process_group
  dist.new_data_parallel: torch.nn.parallel.DistributedDataParallel
  dist.process_group_all_gather: torch.distributed.all_gather
  dist.process_group_all_reduce: torch.distributed.all_reduce
  dist.process_group_all_to_all: torch.distributed.all_to_all
  dist.process_group_barrier: torch.distributed.barrier
  dist.process_group_broadcast: torch.distributed.broadcast
  dist.process_group_gather: torch.distributed.gather
  dist.process_group_rank: torch.distributed.get_rank
  dist.process_group_recv: torch.distributed.recv
  dist.process_group_reduce: torch.distributed.reduce
  dist.process_group_reduce_scatter: torch.distributed.reduce_scatter
  dist.process_group_scatter: torch.distributed.scatter
  dist.process_group_send: torch.distributed.send
  dist.process_group_world_size: torch.distributed.get_world_size
  element_size: torch.Tensor.element_size
  finfo: torch.finfo
  grad: torch.Tensor.grad
  iinfo: torch.iinfo
  is_cuda: torch.Tensor.is_cuda
  is_grad_enabled: torch.is_grad_enabled
  is_inference_mode_enabled: torch.is_inference_mode_enabled
  is_meta: torch.Tensor.is_meta
  is_quantized: torch.Tensor.is_quantized
  is_sparse: torch.Tensor.is_sparse
  load_checkpoint: torch.load
  load_script_module: torch.jit.load
  load_tensors: torch.load
  manual_seed: torch.manual_seed
  matmul_precision: torch.get_float32_matmul_precision
  nn.clip_grad_norm: torch.nn.utils.clip_grad_norm_
  nn.clip_grad_value: torch.nn.utils.clip_grad_value_
  nn.init_calculate_gain: torch.nn.init.calculate_gain
  nn.module_add: torch.nn.Module.add_module
  nn.module_add_buffer: torch.nn.Module.register_buffer
  nn.module_add_parameter: torch.nn.Module.register_parameter
  nn.module_buffers: torch.nn.Module.buffers
  nn.module_children: torch.nn.Module.children
  nn.module_eval: torch.nn.Module.eval
  nn.module_forward: torch.nn.Module.forward
  nn.module_functional_call: torch.func.functional_call
  nn.module_load_state_dict: torch.nn.Module.load_state_dict
  nn.module_named_buffers: torch.nn.Module.named_buffers
  nn.module_named_children: torch.nn.Module.named_children
  nn.module_named_modules: torch.nn.Module.named_modules
  nn.module_named_parameters: torch.nn.Module.named_parameters
  nn.module_parameters: torch.nn.Module.parameters
  nn.module_register_forward_hook: torch.nn.Module.register_forward_hook
  nn.module_register_forward_pre_hook: torch.nn.Module.register_forward_pre_hook
  nn.module_state_dict: torch.nn.Module.state_dict
  nn.module_to_device: torch.nn.Module.to
  nn.module_to_dtype: torch.nn.Module.to
  nn.module_train: torch.nn.Module.train
  nn.module_zero_grad: torch.nn.Module.zero_grad
  nn.new_module: torch.nn.Module
  nn.remove_parametrizations: torch.nn.utils.parametrize.remove_parametrizations
  nn.spectral_norm: torch.nn.utils.parametrizations.spectral_norm
  nn.weight_norm: torch.nn.utils.parametrizations.weight_norm
  num_interop_threads: torch.get_num_interop_threads
  num_threads: torch.get_num_threads
  optim.optimizer_add_param_group: torch.optim.Optimizer.add_param_group
  optim.optimizer_load_state_dict: torch.optim.Optimizer.load_state_dict
  optim.optimizer_state_dict: torch.optim.Optimizer.state_dict
  optim.optimizer_step: torch.optim.Optimizer.step
  optim.optimizer_zero_grad: torch.optim.Optimizer.zero_grad
  register_hook: torch.Tensor.register_hook
  requires_grad: torch.Tensor.requires_grad
  rng_state: torch.get_rng_state
  save_checkpoint: torch.save
  set_default_dtype: torch.set_default_dtype
  set_deterministic_algorithms: torch.use_deterministic_algorithms
  set_flush_denormal: torch.set_flush_denormal
  set_matmul_precision: torch.set_float32_matmul_precision
  set_num_interop_threads: torch.set_num_interop_threads
  set_num_threads: torch.set_num_threads
  set_rng_state: torch.set_rng_state
  shape: torch.Tensor.shape
  strides: torch.Tensor.stride
  synchronize: torch.cuda.synchronize
  to_device: torch.Tensor.to
  uses_deterministic_algorithms: torch.are_deterministic_algorithms_enabled
