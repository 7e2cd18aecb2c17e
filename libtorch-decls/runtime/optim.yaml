# Optimisers, under the names and with the arguments of Python's torch.optim.
part: nn
namespace: optim
header: parts/nn/optim/optim.h

callbacks:
  - func: LossClosure() -> Tensor
    doc: clears the gradients, computes the loss, calls backward on it, and returns it.
    non_escaping: true

objects:
  Optimizer:
    doc: updates groups of parameters from their gradients.
    methods:
      - func: step(Optimizer self) -> ()
        doc: updates each parameter that has a gradient.
        tags: heavy
      - func: step_with_closure(Optimizer self, LossClosure closure) -> Tensor
        doc: takes a step on the gradients that closure computes, and returns its first loss. LBFGS calls it several times.
        tags: calls_back
      - func: zero_grad(Optimizer self, bool set_to_none=True) -> ()
        doc: drops the gradient of each parameter, or fills it with zeros.
      - func: add_param_group(Optimizer self, Tensor[] params, Dict(str, Any)? options=None) -> ()
        doc: adds parameters whose options, such as lr, differ from those that the optimiser was made with.
      - func: group_count(Optimizer self) -> int
        doc: counts the groups of parameters.
        property: true
      - func: group_params(Optimizer self, int group=0) -> Tensor[]
        doc: returns the parameters of a group.
      - func: lr(Optimizer self, int group=0) -> float
        doc: returns the learning rate of a group.
      - func: set_lr(Optimizer self, float lr, int? group=None) -> ()
        doc: sets the learning rate of one group, or of all.
      - func: option(Optimizer self, str name, int group=0) -> Any
        doc: returns an option of a group, such as weight_decay.
      - func: set_option(Optimizer self, str name, Any value, int? group=None) -> ()
        doc: sets an option of one group, or of all.
      - func: state_dict(Optimizer self) -> Any
        doc: returns the state and the options in Python's layout. Later steps change its tensors.
      - func: load_state_dict(Optimizer self, Any state) -> ()
        doc: copies in what state_dict returned, here or in Python. If it fails, nothing has changed.
        tags: [heavy, fallible]
  GradScaler:
    doc: scales a loss so that small gradients survive in half precision, and skips the steps that overflow.
    constructors:
      - func: new_grad_scaler(str device="cuda", float init_scale=65536.0, float growth_factor=2.0, float backoff_factor=0.5, int growth_interval=2000, bool enabled=True) -> GradScaler
        doc: returns a scaler. It works on whichever device has the loss, so device is only checked.
    methods:
      - func: scale(GradScaler self, Tensor loss) -> Tensor
        doc: returns the loss multiplied by the current scale.
      - func: unscale(GradScaler self, Optimizer optimizer) -> ()
        doc: divides the gradients by the scale ahead of step, so that they can be clipped.
        tags: heavy
      - func: step(GradScaler self, Optimizer optimizer) -> bool
        doc: takes the optimiser's step on unscaled gradients if they are all finite, and tells whether it did.
        tags: heavy
      - func: update(GradScaler self, float? new_scale=None) -> ()
        doc: ends an iteration. It lowers the scale after an overflow, and raises it after a run without one.
      - func: current_scale(GradScaler self) -> float
        doc: returns the scale.
      - func: is_enabled(GradScaler self) -> bool
        doc: tells whether the scaler does anything.
        property: true
      - func: state_dict(GradScaler self) -> Any
        doc: returns the state in Python's layout.
      - func: load_state_dict(GradScaler self, Any state) -> ()
        doc: takes what state_dict returned, here or in Python. If it fails, nothing has changed.
        tags: fallible

classes:
  - func: SGD(Tensor[] params, float lr=0.001, float momentum=0.0, float dampening=0.0, float weight_decay=0.0, bool nesterov=False, bool maximize=False, bool? foreach=None, bool differentiable=False, bool? fused=None) -> Optimizer
    short_name: sgd
    kernel: construct
    doc: is stochastic gradient descent, with or without momentum.
  - func: Adam(Tensor[] params, float lr=0.001, float[] betas=[0.9, 0.999], float eps=1e-08, float weight_decay=0.0, bool amsgrad=False, bool? foreach=None, bool maximize=False, bool capturable=False, bool differentiable=False, bool? fused=None, bool decoupled_weight_decay=False) -> Optimizer
    kernel: construct
    doc: divides a running mean of the gradient by the root of a running mean of its square.
  - func: AdamW(Tensor[] params, float lr=0.001, float[] betas=[0.9, 0.999], float eps=1e-08, float weight_decay=0.01, bool amsgrad=False, bool maximize=False, bool? foreach=None, bool capturable=False, bool differentiable=False, bool? fused=None) -> Optimizer
    short_name: adamw
    kernel: construct
    doc: is Adam with a weight decay that shrinks the parameters directly.
  - func: RMSprop(Tensor[] params, float lr=0.01, float alpha=0.99, float eps=1e-08, float weight_decay=0.0, float momentum=0.0, bool centered=False, bool capturable=False, bool? foreach=None, bool maximize=False, bool differentiable=False) -> Optimizer
    short_name: rmsprop
    kernel: construct
    doc: divides the gradient by the root of a running mean of its square.
  - func: Adagrad(Tensor[] params, float lr=0.01, float lr_decay=0.0, float weight_decay=0.0, float initial_accumulator_value=0.0, float eps=1e-10, bool? foreach=None, bool maximize=False, bool differentiable=False, bool? fused=None) -> Optimizer
    kernel: construct
    doc: divides the gradient by the root of the sum of all its squares so far.
  - func: Adadelta(Tensor[] params, float lr=1.0, float rho=0.9, float eps=1e-06, float weight_decay=0.0, bool? foreach=None, bool capturable=False, bool maximize=False, bool differentiable=False) -> Optimizer
    kernel: construct
    doc: scales the gradient by the size of recent updates over the size of recent gradients.
  - func: Adamax(Tensor[] params, float lr=0.002, float[] betas=[0.9, 0.999], float eps=1e-08, float weight_decay=0.0, bool? foreach=None, bool maximize=False, bool differentiable=False, bool capturable=False) -> Optimizer
    kernel: construct
    doc: is Adam with a decaying maximum in place of the second moment.
  - func: NAdam(Tensor[] params, float lr=0.002, float[] betas=[0.9, 0.999], float eps=1e-08, float weight_decay=0.0, float momentum_decay=0.004, bool decoupled_weight_decay=False, bool? foreach=None, bool maximize=False, bool capturable=False, bool differentiable=False) -> Optimizer
    short_name: nadam
    kernel: construct
    doc: is Adam with Nesterov's momentum.
  - func: RAdam(Tensor[] params, float lr=0.001, float[] betas=[0.9, 0.999], float eps=1e-08, float weight_decay=0.0, bool decoupled_weight_decay=False, bool? foreach=None, bool maximize=False, bool capturable=False, bool differentiable=False) -> Optimizer
    short_name: radam
    kernel: construct
    doc: is Adam that trusts its second moment only once enough steps have gone into it.
  - func: SparseAdam(Tensor[] params, float lr=0.001, float[] betas=[0.9, 0.999], float eps=1e-08, bool maximize=False) -> Optimizer
    kernel: construct
    doc: is Adam for sparse gradients, which touches only the rows that they hold.
  - func: ASGD(Tensor[] params, float lr=0.01, float lambd=0.0001, float alpha=0.75, float t0=1000000.0, float weight_decay=0.0, bool? foreach=None, bool maximize=False, bool differentiable=False, bool capturable=False) -> Optimizer
    short_name: asgd
    kernel: construct
    doc: is gradient descent that also keeps the average of the parameters from step t0 on.
  - func: Rprop(Tensor[] params, float lr=0.01, float[] etas=[0.5, 1.2], float[] step_sizes=[1e-06, 50.0], bool capturable=False, bool? foreach=None, bool maximize=False, bool differentiable=False) -> Optimizer
    kernel: construct
    doc: follows the sign of the gradient, with a step that grows for as long as the sign stays.
  - func: Adafactor(Tensor[] params, float lr=0.01, float beta2_decay=-0.8, float?[] eps=[None, 0.001], float d=1.0, float weight_decay=0.0, bool? foreach=None, bool maximize=False) -> Optimizer
    kernel: construct
    doc: keeps a matrix's second moment as one row and one column, to save memory.
  - func: Muon(Tensor[] params, float lr=0.001, float weight_decay=0.1, float momentum=0.95, bool nesterov=True, float[] ns_coefficients=[3.4445, -4.775, 2.0315], float eps=1e-07, int ns_steps=5, str? adjust_lr_fn=None) -> Optimizer
    kernel: construct
    doc: updates each matrix by its momentum, made nearly orthogonal.
  - func: LBFGS(Tensor[] params, float lr=1.0, int max_iter=20, int? max_eval=None, float tolerance_grad=1e-07, float tolerance_change=1e-09, int history_size=100, str? line_search_fn=None, bool maximize=False) -> Optimizer
    short_name: lbfgs
    kernel: construct
    doc: is a quasi-Newton method with a limited memory. Its steps need a closure.
