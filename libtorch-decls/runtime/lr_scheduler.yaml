# Schedules for the learning rate, under the names and with the arguments of Python's
# torch.optim.lr_scheduler. An argument of type Any is a number, or a list with one for each group.
part: nn
namespace: lr_scheduler
header: parts/nn/optim/optim.h

callbacks:
  - func: EpochFactor(int epoch) -> float
    doc: gives the factor on the learning rate for an epoch.
  - func: CycleScale(float position) -> float
    doc: gives the height of a cycle, from 0 to 1, for its number or for the number of steps.

objects:
  Scheduler:
    doc: changes the learning rates of an optimiser as training goes on.
    methods:
      - func: step(Scheduler self) -> ()
        doc: sets the learning rates for the next epoch. Call it after the optimiser's step.
        tags: heavy
      - func: step_with_metric(Scheduler self, float metric) -> ()
        doc: is the step of ReduceLROnPlateau, which watches a metric such as the validation loss.
      - func: step_to(Scheduler self, float epoch) -> ()
        doc: moves CosineAnnealingWarmRestarts to an epoch, which may have a fraction.
      - func: last_lr(Scheduler self) -> float[]
        doc: returns the learning rate that each group was last given.
        property: true
      - func: last_epoch(Scheduler self) -> int
        doc: returns the epoch that the schedule has reached.
        property: true
      - func: state_dict(Scheduler self) -> Any
        doc: returns the state in Python's layout.
      - func: load_state_dict(Scheduler self, Any state) -> ()
        doc: takes what state_dict returned, here or in Python. If it fails, nothing has changed.
        tags: fallible

classes:
  - func: StepLR(Optimizer optimizer, int step_size, float gamma=0.1, int last_epoch=-1) -> Scheduler
    kernel: construct
    doc: multiplies the rate by gamma every step_size epochs.
  - func: MultiStepLR(Optimizer optimizer, int[] milestones, float gamma=0.1, int last_epoch=-1) -> Scheduler
    kernel: construct
    doc: multiplies the rate by gamma at each milestone.
  - func: ExponentialLR(Optimizer optimizer, float gamma, int last_epoch=-1) -> Scheduler
    kernel: construct
    doc: multiplies the rate by gamma every epoch.
  - func: ConstantLR(Optimizer optimizer, float factor=0.3333333333333333, int total_iters=5, int last_epoch=-1) -> Scheduler
    kernel: construct
    doc: holds the rate at a fraction of its value for total_iters epochs.
  - func: LinearLR(Optimizer optimizer, float start_factor=0.3333333333333333, float end_factor=1.0, int total_iters=5, int last_epoch=-1) -> Scheduler
    kernel: construct
    doc: moves a factor on the rate in a straight line over total_iters epochs.
  - func: PolynomialLR(Optimizer optimizer, int total_iters=5, float power=1.0, int last_epoch=-1) -> Scheduler
    kernel: construct
    doc: brings the rate down to zero as a power of the epochs that are left.
  - func: CosineAnnealingLR(Optimizer optimizer, int T_max, float eta_min=0.0, int last_epoch=-1) -> Scheduler
    kernel: construct
    doc: brings the rate down to eta_min along half a cosine, over T_max epochs.
  - func: CosineAnnealingWarmRestarts(Optimizer optimizer, int T_0, int T_mult=1, float eta_min=0.0, int last_epoch=-1) -> Scheduler
    kernel: construct
    doc: repeats a cosine's descent, first over T_0 epochs, and then over T_mult times as many as before.
  - func: CyclicLR(Optimizer optimizer, Any base_lr, Any max_lr, int step_size_up=2000, int? step_size_down=None, str mode="triangular", float gamma=1.0, CycleScale? scale_fn=None, str scale_mode="cycle", bool cycle_momentum=True, Any base_momentum=0.8, Any max_momentum=0.9, int last_epoch=-1) -> Scheduler
    kernel: construct
    doc: moves the rate up and down between two bounds, and the momentum the other way.
  - func: OneCycleLR(Optimizer optimizer, Any max_lr, int? total_steps=None, int? epochs=None, int? steps_per_epoch=None, float pct_start=0.3, str anneal_strategy="cos", bool cycle_momentum=True, Any base_momentum=0.85, Any max_momentum=0.95, float div_factor=25.0, float final_div_factor=10000.0, bool three_phase=False, int last_epoch=-1) -> Scheduler
    kernel: construct
    doc: raises the rate to max_lr once, and then brings it far below where it began.
  - func: ReduceLROnPlateau(Optimizer optimizer, str mode="min", float factor=0.1, int patience=10, float threshold=0.0001, str threshold_mode="rel", int cooldown=0, Any min_lr=0.0, float eps=1e-08) -> Scheduler
    short_name: reduce_lr_on_plateau
    kernel: construct
    doc: lowers the rate when a metric has not improved for more than patience epochs.
  - func: LambdaLR(Optimizer optimizer, EpochFactor lr_lambda, int last_epoch=-1) -> Scheduler
    kernel: construct
    tags: heavy
    doc: sets the rate to its initial value times a function of the epoch.
  - func: MultiplicativeLR(Optimizer optimizer, EpochFactor lr_lambda, int last_epoch=-1) -> Scheduler
    kernel: construct
    doc: multiplies the rate by a function of the epoch, every epoch.
  - func: SequentialLR(Optimizer optimizer, Scheduler[] schedulers, int[] milestones, int last_epoch=-1) -> Scheduler
    kernel: construct
    tags: heavy
    doc: follows one scheduler after another, changing at each milestone.
  - func: ChainedScheduler(Scheduler[] schedulers, Optimizer? optimizer=None) -> Scheduler
    kernel: construct
    doc: steps several schedulers of one optimiser, in order.
