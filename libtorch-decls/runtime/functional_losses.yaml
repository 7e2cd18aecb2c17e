# The losses of torch.nn.functional, without its deprecated arguments size_average and reduce.
part: nn
namespace: functional
header: parts/nn/functional.h

functions:
  - func: l1_loss(Tensor input, Tensor target, str reduction="mean", Tensor? weight=None) -> Tensor
    kernel: apply_layer
    doc: measures the absolute error.
    tags: [sized, repeatable]
  - func: mse_loss(Tensor input, Tensor target, str reduction="mean", Tensor? weight=None) -> Tensor
    kernel: apply_layer
    doc: measures the squared error.
    tags: [sized, repeatable]
  - func: smooth_l1_loss(Tensor input, Tensor target, str reduction="mean", float beta=1.0) -> Tensor
    kernel: apply_layer
    doc: measures an error that is squared below beta, and absolute above it.
    tags: [sized, repeatable]
  - func: huber_loss(Tensor input, Tensor target, str reduction="mean", float delta=1.0, Tensor? weight=None) -> Tensor
    kernel: apply_layer
    doc: is smooth_l1_loss times delta.
    tags: [sized, repeatable]
  - func: cross_entropy(Tensor input, Tensor target, Tensor? weight=None, int ignore_index=-100, str reduction="mean", float label_smoothing=0.0) -> Tensor
    kernel: apply_layer
    doc: measures how unlikely scores make the target, which has classes or probabilities.
    tags: [sized, repeatable]
  - func: nll_loss(Tensor input, Tensor target, Tensor? weight=None, int ignore_index=-100, str reduction="mean") -> Tensor
    kernel: apply_layer
    doc: is cross_entropy for an input of log-probabilities.
    tags: [sized, repeatable]
  - func: binary_cross_entropy(Tensor input, Tensor target, Tensor? weight=None, str reduction="mean") -> Tensor
    kernel: apply_layer
    doc: measures how unlikely probabilities make targets from 0 to 1.
    tags: [sized, repeatable]
  - func: binary_cross_entropy_with_logits(Tensor input, Tensor target, Tensor? weight=None, str reduction="mean", Tensor? pos_weight=None) -> Tensor
    kernel: apply_layer
    doc: is binary_cross_entropy of the sigmoid of scores, computed without overflow.
    tags: [sized, repeatable]
  - func: kl_div(Tensor input, Tensor target, str reduction="mean", bool log_target=False) -> Tensor
    kernel: apply_layer
    doc: measures the divergence of log-probabilities from a target. The reduction "batchmean" gives the divergence itself.
    tags: [sized, repeatable]
  - func: poisson_nll_loss(Tensor input, Tensor target, bool log_input=True, bool full=False, float eps=1e-08, str reduction="mean") -> Tensor
    kernel: apply_layer
    doc: measures how unlikely a Poisson distribution makes counts.
    tags: [sized, repeatable]
  - func: gaussian_nll_loss(Tensor input, Tensor target, Tensor var, bool full=False, float eps=1e-06, str reduction="mean") -> Tensor
    kernel: apply_layer
    doc: measures how unlikely a normal distribution makes the target.
    tags: [sized, repeatable]
  - func: ctc_loss(Tensor log_probs, Tensor targets, Tensor input_lengths, Tensor target_lengths, int blank=0, str reduction="mean", bool zero_infinity=False) -> Tensor
    kernel: apply_layer
    doc: measures how unlikely sequences make their targets, over all alignments.
    tags: [sized, repeatable]
  - func: hinge_embedding_loss(Tensor input, Tensor target, float margin=1.0, str reduction="mean") -> Tensor
    kernel: apply_layer
    doc: pulls distances to 0 where the target is 1, and beyond a margin where it is -1.
    tags: [sized, repeatable]
  - func: soft_margin_loss(Tensor input, Tensor target, str reduction="mean") -> Tensor
    kernel: apply_layer
    doc: is the logistic loss for targets of 1 and -1.
    tags: [sized, repeatable]
  - func: multi_margin_loss(Tensor input, Tensor target, int p=1, float margin=1.0, Tensor? weight=None, str reduction="mean") -> Tensor
    kernel: apply_layer
    doc: measures how far the target's score is from leading the others by a margin.
    tags: [sized, repeatable]
  - func: multilabel_margin_loss(Tensor input, Tensor target, str reduction="mean") -> Tensor
    kernel: apply_layer
    doc: is a hinge loss for samples with several classes each.
    tags: [sized, repeatable]
  - func: multilabel_soft_margin_loss(Tensor input, Tensor target, Tensor? weight=None, str reduction="mean") -> Tensor
    kernel: apply_layer
    doc: is the mean binary cross-entropy over the classes of each sample.
    tags: [sized, repeatable]
  - func: cosine_embedding_loss(Tensor input1, Tensor input2, Tensor target, float margin=0.0, str reduction="mean") -> Tensor
    kernel: apply_layer
    doc: turns pairs of vectors together where the target is 1, and apart where it is -1.
    tags: [sized, repeatable]
  - func: margin_ranking_loss(Tensor input1, Tensor input2, Tensor target, float margin=0.0, str reduction="mean") -> Tensor
    kernel: apply_layer
    doc: has input1 exceed input2 where the target is 1, and the reverse where it is -1.
    tags: [sized, repeatable]
  - func: triplet_margin_loss(Tensor anchor, Tensor positive, Tensor negative, float margin=1.0, float p=2.0, float eps=1e-06, bool swap=False, str reduction="mean") -> Tensor
    kernel: apply_layer
    doc: has each anchor lie nearer to its positive than to its negative.
    tags: [sized, repeatable]
  - func: triplet_margin_with_distance_loss(Tensor anchor, Tensor positive, Tensor negative, Module? distance_function=None, float margin=1.0, bool swap=False, str reduction="mean") -> Tensor
    kernel: apply_layer
    doc: is triplet_margin_loss with a module for the distance.
    tags: [sized, repeatable]
