# What each option does. An option is a parameter with a default, of a public operator, runtime function
# or class. A required integer whose name ends in `mode` counts too. The sentences are model-written, and are
# not PyTorch's. The suite `hover` checks that none is missing and none unused.
#
# A key is the option's name in the schema, and its sentence completes one that starts with that name.
# Where the name has several meanings, each has the functions that it is for: globs, with spaces
# between them, of the runtime's names and of the keys of summaries.yaml. The first that fits is taken.
# A function of `functional` also fits by its name alone.
N: is the number of columns.
T_mult: multiplies the period after each restart.
UPLO: is "L" to read the lower triangle, or "U" the upper.
_freeze: keeps the table out of training.
_random_samples: fixes the random offsets of the windows.
_weight: is the table to start from, in place of a random one.
a:
  nn.init_kaiming_*: is the slope of the leaky ReLU that follows.
  "*": is the lower bound.
accumulate: adds the values to those that are there.
activation: is the nonlinearity of the feed-forward block.
add_bias_kv: appends a learned position to the keys and values.
add_prefix: is then put before each key.
add_zero_attn: appends a position of zeros to the keys and values.
adjoint: solves with the conjugate transpose.
adjust_lr_fn: names the rule that fits the rate to a matrix's shape.
affine: learns a scale and a shift for each channel.
align_corners: lines up the centres of the corner pixels.
align_to_window: places frames by the window's length, not by n_fft.
allow: names operators that may use files or the network.
allow_unused: accepts an input that no output depends on.
alpha:
  add index_add sub subtract: multiplies the second operand first.
  rsub: multiplies the tensor that is subtracted.
  celu elu nn.CELU nn.ELU: is how far below zero the curve levels off.
  nn.LocalResponseNorm local_response_norm: multiplies the mean of the squares.
  optim.ASGD: is the power by which the rate decays.
  optim.RMSprop: is the decay of the average of squared gradients.
  "*": multiplies the product.
amsgrad: divides by the largest second moment so far.
anneal_strategy: is "cos" or "linear", the curve of each phase.
antialias: smooths as it shrinks, so that fine detail leaves no false pattern.
append: is joined to the end of the input first.
apply_exif_orientation: turns a photograph upright, as its camera recorded.
approximate: is "none" for the exact curve, or "tanh" for an estimate.
assume_unique: promises that neither input repeats a value.
atol:
  linalg_*: is the size below which a singular value counts as zero.
  "*": is the difference that is allowed at any size.
attn_mask:
  scaled_dot_product_attention: is true where attention is allowed, or is added to the scores.
  "*": is true where attention is barred, or is added to the scores.
average_attn_weights: averages the returned weights over the heads.
aweights: gives each observation's importance.
axis: is the dimension that the segments lie along.
b: is the upper bound.
b_hh: is the bias for the hidden state.
b_ih: is the bias for the input.
backend: is "gloo" or "nccl", which carries the tensors.
backoff_factor: multiplies the scale after an overflow.
base: is the number that is raised to each power.
base_momentum: is the lowest momentum of a cycle.
batch_first: puts the batch dimension before that of time.
batch_size: is the number of items in a batch.
beta:
  smooth_l1_loss nn.SmoothL1Loss: is the error at which the loss turns linear.
  softplus nn.Softplus: sharpens the bend as it grows.
  nn.LocalResponseNorm local_response_norm: is the power of the divisor.
  "*": multiplies the tensor that the product is added to.
beta2_decay: is the power of the step that weights new squared gradients.
betas: are the decays of the two running moments.
bias:
  nn.*: gives the layer learned offsets.
  "*": is added to each channel of the result.
bidirectional: also runs over each sequence backwards.
bins: is the number of intervals.
blank: is the class that stands for no label.
blocksize: is the rows and columns of each stored block.
brightness: is how far from 1 the factor on the brightness may be.
broadcast_buffers: keeps every rank's buffers equal to those of rank 0.
bucket_cap_mb: is how many megabytes of gradients are averaged at once.
capturable: is only for parity with Python, and must be false.
ceil_mode: keeps a last window that overhangs the edge.
cell: is the cell state to start from.
center: centres each frame on its time, by padding both ends.
centered: divides by the gradients' deviation about their mean.
check_errors: fails on a bad matrix, which waits for the device.
compression_level: is from 0, the fastest, to 9, the smallest.
compute_mode: is 1 to take Euclidean distances by a matrix product, or 2 never to.
compute_uv: also computes the singular vectors.
contrast: is how far from 1 the factor on the contrast may be.
cooldown: is how many epochs are ignored after a reduction.
copy: makes a new tensor even if nothing changes.
correction: is taken from the count that divides; unset, it is 1.
count_include_pad: counts the padding in each average.
create_graph: lets the gradients be differentiated in turn.
cudnn_enable: has no effect.
cudnn_enabled: has no effect.
custom_decoder: replaces the usual decoder.
custom_encoder: replaces the usual encoder.
cycle_momentum: moves the momentum against the learning rate.
d:
  fft_*: is the time between samples.
  optim.Adafactor: caps the root mean square of an update.
d_model: is the number of features at each position.
dampening: is the share of each gradient that the momentum leaves out.
decimals: is how many digits stay after the point.
decoupled_weight_decay: shrinks the weights directly, not through the gradient.
delta: is the error at which the loss turns linear.
dense_dim: is how many of the last dimensions stay dense.
density: scales the counts so that they integrate to one.
descending: puts the largest first.
device:
  is_pinned pin_memory: is deprecated; leave it unset.
  rng_state set_rng_state: is the device whose generator is meant.
  new_generator: is the device that it draws numbers for.
  load_* script_module_move_to: is where the tensors go.
  nn.[A-Z]*: is where the parameters live.
  optim.new_grad_scaler: is where the gradients are.
  dist.init_process_group: is where this rank keeps its tensors.
  "*": is where the result lives.
diagonal: is 0 for the main diagonal, and positive above it.
differentiable: is only for parity with Python, and must be false.
dilation: is the distance between a window's elements.
dim:
  nn.spectral_norm: is that of the outputs; by default 0, or 1 for a transposed convolution.
  nn.weight_norm: has a length for each of its entries; with None, the whole weight has one.
  all any amax amin aminmax argmax argmin count_nonzero hash_tensor: &reduced is what to reduce over; by default, every dimension.
  linalg__powsum linalg_norm linalg_vector_norm nanmean nansum *quantile std* var*: *reduced
  cat concat concatenate: is the dimension to join along.
  stack: is the place of the new dimension.
  chunk *split* unbind* unsafe_chunk: is the dimension to cut along.
  fft_*2 fft_*n fft_*shift gradient: lists the dimensions to work along.
  linalg_matrix_norm: names the two dimensions of each matrix.
  norm_except_dim: is the dimension that is kept.
  "*": is the dimension to work along.
dim1: is the dimension of the rows.
dim2: is the dimension of the columns.
dim_feedforward: is the width of the feed-forward block.
dims:
  linalg_tensorsolve: lists the dimensions to move to the end first.
  roll: has a dimension for each shift; with none, all elements roll as one row.
  rot90: names the plane of the turn.
distance_function: measures how far apart two batches are.
div_factor: divides max_lr to give the first rate.
div_value: divides the width from each cluster to the next.
divisor_override: divides each sum, in place of the window's size.
driver: names the solver's routine, such as "gelsd" or "gesvdj".
drop_last:
  datasets.*: leaves out a last batch that is not full.
  "*": drops the rows that do not divide evenly, instead of repeating some.
dropout: is the chance of zeroing an activation in training.
dropout_p: is the chance of zeroing an attention weight.
dst: is the rank that gets the result.
dtype:
  functional.softmin: is the element type to compute in.
  finfo: is the type to describe; by default, the default dtype.
  nn.[A-Z]* script_module_move_to: is the parameters' element type.
  cumprod cumsum linalg_* *softmax *mean *sum prod: is the element type to compute in.
  "*": is the result's element type.
dx: is the distance between samples.
edge_order: is 1 or 2, the order of the estimate at the ends.
elementwise_affine: learns a scale for each element.
enable_gqa: lets several query heads share a key and value head.
enable_nested_tensor: is only for parity with Python, and has no effect.
enabled: can be false to make the scaler do nothing.
end: is the index to stop before.
end_dim: is the last dimension to merge.
end_factor: is the factor on the rate at the end.
epoch: varies the shuffle.
epochs: gives the cycle's length, with steps_per_epoch.
eps:
  logit logit_backward special_logit: keeps the input this far from 0 and 1.
  pairwise_distance triplet_margin_loss nn.PairwiseDistance nn.TripletMarginLoss: is added to each difference.
  nn.PoissonNLLLoss poisson_nll_loss: keeps the logarithm from zero.
  nn.GaussianNLLLoss gaussian_nll_loss: is the least variance.
  optim.Adafactor: has the floors of the second moment and of a parameter's scale.
  lr_scheduler.ReduceLROnPlateau: is the smallest change of rate that is made.
  "*": keeps the divisor from zero.
equal_nan: counts two NaNs as equal.
error_if_nonfinite: fails if the norm is NaN or infinite.
eta_min: is the lowest learning rate.
etas: are the factors that shrink and grow a step.
example: has the inputs to check and time the model on.
exchange: can be false to accumulate without averaging.
extra_files: are stored beside the model, by name.
factor:
  lr_scheduler.ConstantLR: multiplies the rate until total_iters.
  lr_scheduler.ReduceLROnPlateau: multiplies the rate at each reduction.
fill: is the value of constant padding.
fill_value: fills the rows that are left over.
final_div_factor: divides the first rate to give the last.
find_unused_parameters: allows a step in which some parameter gets no gradient.
foreach: updates many parameters at once; by default, only on CUDA.
forward_mode: makes one pass for each input element, and not for each output element.
from: is the lower bound.
full:
  nn.GaussianNLLLoss gaussian_nll_loss: adds the constant term.
  nn.PoissonNLLLoss poisson_nll_loss: adds Stirling's estimate of the factorial's term.
full_matrices: makes both matrices of singular vectors square.
fused:
  optim.Adam optim.AdamW: takes the whole step in one kernel.
  "*": is accepted, but the step is the usual one.
fweights: gives how often each observation occurred.
gain: multiplies the values.
gamma:
  lr_scheduler.CyclicLR: shrinks the height at each step, in the mode "exp_range".
  "*": multiplies the rate at each decay.
generator: supplies the random numbers, in place of the default one.
grad_outputs: has the gradient of each output; a scalar needs none.
gradient: is that of the tensor itself; a scalar needs none.
group:
  optim.optimizer_set_*: is the index of the one group to change.
  "*": is the index of the group.
groups: splits the channels into this many separate sets.
growth_factor: multiplies the scale after a run without overflow.
growth_interval: is how many steps without overflow raise the scale.
hard: gives one-hot vectors, with the soft ones' gradient.
head_bias: gives the head learned offsets.
hermitian: treats the matrix as its own conjugate transpose.
hidden: is the hidden state to start from.
high_priority: puts its work ahead of that of other streams.
history_size: is how many past updates are remembered.
hop_length: is the number of samples from one frame to the next.
hue: is the largest turn of the hue, up to 0.5.
ignore_index: is a target that adds no loss and no gradient.
implicit: marks the call as made by broadcasting, for tracing.
in_dims: has the dimension to map over in each input; by default, the first.
include_last_offset: says that the offsets end with the number of indices.
include_self: counts the values that are already there.
increasing: orders the powers from low to high.
ind: is how many leading dimensions form the rows.
indices: gives each element's segment, which libtorch does not support yet.
init: is the slope to start from.
init_method: is the address at which the ranks meet.
init_scale: is the scale to start from.
initial: is the value that each reduction starts from.
initial_accumulator_value: starts the sum of squared gradients.
inplace: overwrites the input.
input_scale: multiplies a negative input before the exponential.
input_size: is the shape of the input that the weight will meet.
input_split_sizes: has the number of rows sent to each rank.
interpolation:
  vision.*: is "nearest", "nearest-exact", "bilinear" or "bicubic".
  "*": says what to take between two values, such as "linear" or "nearest".
interpolation_mode: is 0 for bilinear, 1 for nearest, or 2 for bicubic.
invert: marks the elements that are absent instead.
is_causal:
  scaled_dot_product_attention: bars attention to later positions.
  "*": promises that the mask is the causal one.
is_coalesced: promises that the indices are sorted and distinct.
k:
  rot90: is the number of quarter turns.
  nn.LocalResponseNorm local_response_norm: is added to the divisor, before its power.
kdim: is the number of features of a key, if not embed_dim.
keepdim: keeps each reduced dimension, with size 1.
key_padding_mask: is true for the keys to ignore.
keywords: names the last arguments.
label_smoothing: is the share of each target that is spread over all classes.
lambd:
  exponential: is the rate, or one over the mean.
  optim.ASGD: is the strength of the decay.
  "*": is the size up to which an element becomes zero.
largest: can be false to take the smallest.
last_epoch: is the epoch to resume after, or -1 to start.
layer_norm_eps: keeps the divisor of each LayerNorm from zero.
layout: is how the result is stored, strided or sparse.
left:
  ormqr: can be false to multiply by Q from the right.
  "*": solves AX = B, or if false XA = B.
length: is the number of samples to cut or pad the signal to.
lengths:
  segment_reduce: has the size of each segment.
  "*": has the number of steps in each sequence.
line_search_fn: is "strong_wolfe" to search for each step's length.
log_input: takes the input as the logarithm of the rate.
log_target: takes the target as logarithms.
lower: is the least slope.
lr: is the learning rate.
lr_decay: lowers the rate as the steps add up.
margin:
  cosine_embedding_loss nn.CosineEmbeddingLoss: is the similarity that an unlike pair may have at no cost.
  "*": is the gap beyond which there is no loss.
mask: is true where attention is barred, or is added to the scores.
mask_check: is only for parity with Python, and has no effect.
masked_grad: gives a gradient only to the stored elements.
max:
  histc: is the top of the range; if it equals min, the data's range is used.
  "*": is the upper bound.
max_eval: caps the closure's calls in one step.
max_iter: caps the iterations in one step.
max_momentum: is the highest momentum of a cycle.
max_norm: rescales, in place, each row used whose norm is above it.
max_pixels: is the most that a file may claim, which is checked before it is decoded.
max_size: caps the longer side.
max_val: is the upper bound.
maximize: climbs the gradient instead.
mean:
  log_normal: is the mean of the values' logarithm.
  "*": is the centre of the distribution.
median: is the centre of the distribution.
memory_format: is the order of the dimensions in memory.
memory_is_causal: promises that memory_mask is the causal one.
memory_key_padding_mask: is true for the encoder's outputs to ignore.
memory_mask: limits attention to the encoder's outputs.
metadata: is text to keep in the file's header.
method: names the module's method.
min: is the lower bound.
min_lr: is the lowest learning rate.
min_val: is the lower bound.
minlength: is the least number of bins.
mode:
  vision.*: is "rgb", "rgb_alpha", "gray", "gray_alpha", or "unchanged" for the file's own.
  grid_sample: is "bilinear", "nearest" or "bicubic".
  nn.EmbeddingBag functional.embedding_bag: is "sum", "mean" or "max", the reduction of a bag.
  embedding_bag: is 0 to sum each bag, 1 to average it, or 2 for its maximum.
  miopen_rnn* mkldnn_rnn*: is 0 for an RNN with ReLU, 1 for one with tanh, 2 for an LSTM, or 3 for a GRU.
  hash_tensor: chooses the hash; 0 is an exclusive or.
  linalg_qr: is "reduced", "complete", or "r" to leave Q out.
  pad: is "constant", "reflect", "replicate" or "circular".
  nn.module_train: is true for training, and false for evaluation.
  nn.init_kaiming_*: is "fan_in" to keep the variance forwards, or "fan_out" backwards.
  nn.Upsample interpolate: names the interpolation, such as "nearest" or "bilinear".
  lr_scheduler.CyclicLR: is "triangular", "triangular2" or "exp_range".
  lr_scheduler.ReduceLROnPlateau: is "min" if the metric should fall, or "max" if it should rise.
modules: are the children to start with.
momentum:
  nn.* functional.*: is the weight of each batch in the running statistics.
  "*": is the share of the last update that carries over.
momentum_decay: sets how fast the momentum warms up.
n:
  diff: is how many times to take differences.
  fft_hfft fft_irfft: is the length of the result.
  "*": is the length to cut or pad the input to.
n_power_iterations: is how often the estimate is improved at each forward in training.
name:
  nn.*_norm nn.remove_parametrizations: is that of the layer's weight.
  nn.new_module: is what the module prints as.
  "*": chooses among the models in the file.
names: chooses the parameters and buffers that the tensors stand for.
nan: replaces each NaN; unset, zero does.
need_weights: also returns the attention weights.
negative_slope: multiplies the elements below zero.
neginf: replaces negative infinity; unset, the lowest finite value does.
nesterov: looks ahead along the momentum.
network_interface: is where Gloo listens, such as "eth0".
new_scale: sets the scale outright.
nhead: is the number of attention heads.
non_blocking: lets a copy between devices finish after the call returns.
nonlinearity:
  nn.init_*: names the activation that follows, which sets the gain.
  "*": is "tanh" or "relu", the activation of each step.
norm:
  fft_*: says which direction is scaled, "backward", "forward", or "ortho" for both.
  "*": is a module that is applied after the last layer.
norm_first: normalises before each block, not after it.
norm_type: is the order of the norm.
normalized: scales the transform by one over the root of its length.
ns_coefficients: define the polynomial that orthogonalises an update.
ns_steps: is the number of passes that orthogonalise an update.
num_classes: is the length of each row, or -1 to fit the largest index.
num_decoder_layers: is the depth of the decoder.
num_encoder_layers: is the depth of the encoder.
num_layers: is how many layers are stacked.
num_parameters: is 1 for a shared slope, or the number of channels.
num_workers: is how many threads work ahead; unset, only an ImageFolder gets any, up to 8.
offset: is 0 for the main diagonal, and positive above it.
offsets:
  segment_reduce: has the bounds of the segments.
  "*": has the index at which each bag starts.
onesided: has only the half of the spectrum that a real signal needs.
op: is how the ranks' values are combined.
optimize_numerics: allows rewrites that change the rounding.
optimizer: is the one that the schedulers share.
options: has the group's own values, by name.
ord: chooses the norm, such as 2 or infinity.
out_dim: is where the batch goes in each output.
out_int32: returns int32 indices, not int64.
output_padding: lengthens one side of the result.
output_ratio: is the result's size, as a share of the input's.
output_size:
  repeat_interleave: is the result's length, which spares waiting for the device.
  "*": is the size of the result.
output_split_sizes: has the number of rows received from each rank.
p:
  vision.*: is the chance of a flip.
  bernoulli: is the chance of a one.
  nn.*Dropout* functional.*dropout*: is the chance of being dropped.
  multi_margin_loss nn.MultiMarginLoss: is 1, or 2 to square each term.
  "*": is the order of the norm.
pad: is the number of zeros at each end of time.
pad_if_needed: pads an image that is smaller than the crop.
pad_mode: is how the ends are padded, such as "reflect".
padding:
  vision.*: is added first, to the left, top, right and bottom. A shorter list repeats.
  "*conv_transpose* nn.ConvTranspose* nn.MaxUnpool* nn.Fold functional.max_unpool* functional.fold": is taken off each side of the result.
  "*": is added to each side of the input.
padding_idx: is a row that gets no gradient.
padding_mode:
  grid_sampler*: is 0 for zeros outside the input, 1 for its border, or 2 for its reflection.
  vision.*: is "constant", "edge" or "reflect".
  grid_sample: is "zeros", "border" or "reflection", what lies outside the input.
  nn.ConvTranspose*: must be "zeros".
  "*": is "zeros", "reflect", "replicate" or "circular".
padding_side: is "right" or "left", the end that is padded.
padding_value:
  datasets.*: fills out the smaller items of a batch, which otherwise must have one shape.
  "*": fills out the shorter sequences.
param: is the slope of "leaky_relu".
parameters: are the entries to start with.
path: lists the pairs of operands to contract, in order.
patience: is how many epochs may pass without improvement.
pct_start: is the share of the cycle in which the rate rises.
per_row_fake_quant: quantises each channel on its own.
per_sample_weights: multiplies each row before the sum.
persistent: includes the buffer in the saved state.
pin_memory:
  datasets.*: puts the batches in page-locked memory, if there is a GPU to copy them to.
  "*": uses page-locked memory, which a GPU copies faster.
pivot: swaps rows for stability; only CUDA can do without.
pos_weight: multiplies each class's loss on positive targets.
posinf: replaces infinity; unset, the highest finite value does.
pow: is the order of the norm.
power: is the degree of the decay.
precision:
  exported_model_optimize: is "bfloat16" or "int8", to trade digits for speed and memory.
  "*": is the number of digits after the point.
prefetch_factor: is how many batches each worker may be ahead.
prepend: is joined to the start of the input first.
preserved: names other methods and attributes to keep.
proj_size: projects the hidden state to this size, unless it is 0.
quality: is from 1 to 100, for JPEG.
r: is the number of elements in each combination.
randomness: is "error", "same" or "different", which says what random numbers the rows get.
range: has the outer edges of the bins.
rank: is this process's number, from 0.
ratio: bounds the window's width over its height.
rcond: is the share of the largest singular value below which one counts as zero.
recompute_scale_factor: interpolates by the ratio of the rounded sizes.
record_shapes: also records the shapes of each call's inputs.
recurse: includes those of the modules below.
reduction: says whether the losses are averaged, summed or left apart.
replacement: lets an index be drawn more than once.
requires_grad: says whether the tensor gets a gradient.
retain_graph: keeps the graph for another pass; unset, it follows create_graph.
return_complex: gives a complex result.
return_counts: also returns how often each value occurs.
return_indices: also returns where each maximum was.
return_inverse: also returns each element's index in the result.
rho: is the decay of the running averages.
right: places a value after those that equal it.
rows: is the number of operators to list.
rtol:
  linalg_*: is the share of the largest singular value below which one counts as zero.
  "*": is the further difference allowed, as a share of the second tensor.
runners: is how many calls may run at once.
running_mean: is updated with each channel's mean.
running_var: is updated with each channel's variance.
s: has the signal's length along each dimension.
saturation: is how far from 1 the factor on the saturation may be.
scale:
  vision.RandomResizedCrop: bounds the window's share of the area.
  vision.ToDtype: maps one dtype's range of brightness to the other's, such as 0 to 255 to 0 to 1.
  elu: multiplies the result.
  scaled_dot_product_attention: multiplies the scores; unset, it is one over the root of a key's size.
scale_factor: multiplies the spatial sizes.
scale_fn: gives each cycle's height, in place of mode.
scale_grad_by_freq: divides a row's gradient by its count in the batch.
scale_mode: is "cycle" or "iterations", the count that scale_fn gets.
scales: is the exact factor on the length.
scales_d: is the exact factor on the depth.
scales_h: is the exact factor on the height.
scales_w: is the exact factor on the width.
seed:
  datasets.*: fixes the order and the draws; unset, it is drawn, or 0 with several ranks.
  "*": fixes the shuffle, and must be the same on every rank.
set_to_none: drops the gradients, instead of zeroing them.
shared: writes changes through to the file.
shuffle:
  datasets.*: visits the items in a new order in each epoch.
  "*": puts the rows in a random order.
side: is "left" or "right" of equal values, where a value is placed.
sigma: is half the distance between the quartiles.
size:
  from_file: is the number of elements to map.
  "*": is the spatial size of the result.
some: computes only as many singular vectors as values.
sorted: puts the results in order.
sorter: has the indices that would sort the sequence.
spacing: is the distance between samples.
sparse: makes the table's gradient sparse.
sparse_grad: makes the input's gradient sparse.
src: is the rank that sends.
src_is_causal: promises that src_mask is the causal one.
src_key_padding_mask: is true for the source's positions to ignore.
src_mask: limits attention within the source.
start: is the first index.
start_dim: is the first dimension to merge.
start_factor: is the factor on the rate at the start.
std:
  log_normal: is the standard deviation of the values' logarithm.
  "*": is the standard deviation.
step: is the distance from one value to the next.
step_size_down: is the number of steps in which the rate falls.
step_size_up: is the number of steps in which the rate rises.
step_sizes: are the smallest and the largest step.
steps_per_epoch: gives the cycle's length, with epochs.
storage_offset: is the index in the storage of the first element.
strict: fails if a name is missing or unexpected.
stride:
  set: has each dimension's step through the storage.
  "*conv_transpose* nn.ConvTranspose*": is the factor by which the input is spread out.
  "*pool* nn.*Pool*": is how far the window moves; by default, its own size.
  "*": is how far the window moves.
strip_prefix: is taken off the start of each key in the file that has it.
swap: takes the nearer of anchor and positive to the negative.
symmetric_quant: centres the range on zero.
t0: is the step at which averaging begins.
tag: pairs a send with its receive.
tau: is the temperature; a lower one gives sharper vectors.
tgt_is_causal: promises that tgt_mask is the causal one.
tgt_key_padding_mask: is true for the target's positions to ignore.
tgt_mask: limits attention within the target.
three_phase: falls back to the first rate before the final descent.
threshold:
  softplus nn.Softplus: is the scaled input above which the curve is a line.
  to_text: is the most elements that are printed in full.
  lr_scheduler.ReduceLROnPlateau: is the least change that counts as improvement.
threshold_mode: is "rel" or "abs", how the threshold is measured.
timed: can be false to choose kernels by rule, and so the same ones every time.
timeout: is how many seconds a call waits for the other ranks.
timing: lets the event measure time.
to: is the upper bound.
tolerance_change: stops the step once the loss or the parameters move less.
tolerance_grad: stops the step once no gradient is larger.
total_iters: is the number of steps that the schedule lasts.
total_steps: is the cycle's length.
track_running_stats: keeps a running mean and variance for evaluation.
training:
  functional.batch_norm: uses the batch's own statistics.
  functional.*dropout*: can be false to leave the input as it is.
  "*": draws random slopes, instead of using their mean.
transform: is applied to each image as it is read.
transpose: transposes the matrix first.
unbiased: divides by one less than the count.
unitriangular: takes the diagonal to be ones.
unpack_data: computes L and U.
unpack_pivots: computes the permutation.
unsafe: skips the checks of the lengths.
upper:
  rrelu* nn.RReLU: is the greatest slope.
  "*": uses the upper triangle, not the lower.
use_input_stats: uses each sample's own statistics, and not the running ones.
value:
  addcdiv: multiplies the quotient.
  addcmul: multiplies the product.
  "*": fills the padding.
values: are the entries to start with.
vdim: is the number of features of a value, if not embed_dim.
warn_only: warns, instead of failing, where no kernel is deterministic.
weight:
  functional.l1_loss functional.mse_loss functional.huber_loss: multiplies each element's loss.
  binary_cross_entropy* nn.BCE*: multiplies each element's loss.
  histogram*: has what each element adds to its bin.
  "*_norm": multiplies the normalised values.
  "*": multiplies each class's loss.
weight_decay: is how strongly the weights are pulled to zero.
weights: has what each element adds to its bin.
win_length: is the window's length, if less than n_fft.
window: multiplies each frame.
with_replacement: lets an element repeat in a combination.
world_size: is the number of processes.
wrap: starts the diagonal again further down a tall matrix.
zero_infinity: replaces an infinite loss, and its gradient, with zero.
