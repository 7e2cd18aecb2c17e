# Losses and distances. A reduction is "mean", "sum" or "none".
part: nn
namespace: nn
header: parts/nn/nn.h

classes:
  - func: L1Loss(str reduction="mean") -> Module
    kernel: construct_layer
    doc: makes the loss of absolute differences, for forward_loss.
    subtype: LossModule
  - func: MSELoss(str reduction="mean") -> Module
    kernel: construct_layer
    doc: makes the loss of squared differences, for forward_loss.
    subtype: LossModule
  - func: SmoothL1Loss(str reduction="mean", float beta=1.0) -> Module
    kernel: construct_layer
    doc: makes an L1 loss that is quadratic below beta, for forward_loss.
    subtype: LossModule
  - func: HuberLoss(str reduction="mean", float delta=1.0) -> Module
    kernel: construct_layer
    doc: makes a squared loss that is linear above delta, for forward_loss.
    subtype: LossModule
  - func: CrossEntropyLoss(Tensor? weight=None, int ignore_index=-100, str reduction="mean", float label_smoothing=0.0) -> Module
    kernel: construct_layer
    doc: makes the cross entropy of logits with classes or their probabilities, for forward_loss.
    subtype: LossModule
  - func: NLLLoss(Tensor? weight=None, int ignore_index=-100, str reduction="mean") -> Module
    kernel: construct_layer
    doc: makes the loss of log-probabilities against classes, for forward_loss.
    subtype: LossModule
  - func: BCELoss(Tensor? weight=None, str reduction="mean") -> Module
    kernel: construct_layer
    doc: makes the binary cross entropy of probabilities, for forward_loss.
    subtype: LossModule
  - func: BCEWithLogitsLoss(Tensor? weight=None, str reduction="mean", Tensor? pos_weight=None) -> Module
    kernel: construct_layer
    doc: makes the binary cross entropy of logits, for forward_loss.
    subtype: LossModule
  - func: KLDivLoss(str reduction="mean", bool log_target=False) -> Module
    kernel: construct_layer
    doc: makes the Kullback-Leibler divergence of log-probabilities, whose reduction may be "batchmean", for forward_loss.
    subtype: LossModule
  - func: PoissonNLLLoss(bool log_input=True, bool full=False, float eps=1e-08, str reduction="mean") -> Module
    kernel: construct_layer
    doc: makes the negative log-likelihood of counts under Poisson rates, for forward_loss.
    subtype: LossModule
  - func: GaussianNLLLoss(bool full=False, float eps=1e-06, str reduction="mean") -> Module
    kernel: construct_layer
    doc: makes the negative log-likelihood under means and variances, for forward_gaussian.
    subtype: GaussianModule
  - func: CTCLoss(int blank=0, str reduction="mean", bool zero_infinity=False) -> Module
    kernel: construct_layer
    doc: makes the loss of a sequence over all its alignments with a target, for forward_ctc.
    subtype: CtcModule
  - func: HingeEmbeddingLoss(float margin=1.0, str reduction="mean") -> Module
    kernel: construct_layer
    doc: makes the hinge loss of distances whose targets are 1 or -1, for forward_loss.
    subtype: LossModule
  - func: SoftMarginLoss(str reduction="mean") -> Module
    kernel: construct_layer
    doc: makes the logistic loss of scores whose targets are 1 or -1, for forward_loss.
    subtype: LossModule
  - func: MultiMarginLoss(int p=1, float margin=1.0, Tensor? weight=None, str reduction="mean") -> Module
    kernel: construct_layer
    doc: makes the hinge loss of scores against one right class, for forward_loss.
    subtype: LossModule
  - func: MultiLabelMarginLoss(str reduction="mean") -> Module
    kernel: construct_layer
    doc: makes the hinge loss of scores against several right classes, for forward_loss.
    subtype: LossModule
  - func: MultiLabelSoftMarginLoss(Tensor? weight=None, str reduction="mean") -> Module
    kernel: construct_layer
    doc: makes the logistic loss of each class apart, for forward_loss.
    subtype: LossModule
  - func: CosineEmbeddingLoss(float margin=0.0, str reduction="mean") -> Module
    kernel: construct_layer
    doc: makes a loss on the angle between two inputs, for forward_pair_loss.
    subtype: PairLossModule
  - func: MarginRankingLoss(float margin=0.0, str reduction="mean") -> Module
    kernel: construct_layer
    doc: makes a loss on which of two inputs is larger, for forward_pair_loss.
    subtype: PairLossModule
  - func: TripletMarginLoss(float margin=1.0, float p=2.0, float eps=1e-06, bool swap=False, str reduction="mean") -> Module
    kernel: construct_layer
    doc: makes a loss that draws an anchor nearer to one input than to another, for forward_triplet.
    subtype: TripletModule
  - func: TripletMarginWithDistanceLoss(Module? distance_function=None, float margin=1.0, bool swap=False, str reduction="mean") -> Module
    kernel: construct_layer
    doc: makes a triplet loss whose distance is a module's forward_pair, for forward_triplet.
    subtype: TripletModule
  - func: AdaptiveLogSoftmaxWithLoss(int in_features, int n_classes, int[] cutoffs, float div_value=4.0, bool head_bias=False, Device? device=None, ScalarType? dtype=None) -> Module
    kernel: construct_layer
    doc: makes a softmax over many classes that spends less on the rare ones, for forward_adaptive.
    tags: heavy
    subtype: AdaptiveModule
  - func: CosineSimilarity(int dim=1, float eps=1e-08) -> Module
    kernel: construct_layer
    doc: makes a layer that gives the cosine between two inputs, for forward_pair.
  - func: PairwiseDistance(float p=2.0, float eps=1e-06, bool keepdim=False) -> Module
    kernel: construct_layer
    doc: makes a layer that gives the distance between matching rows of two inputs, for forward_pair.
