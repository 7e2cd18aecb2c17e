# Gradients that the host defines, watches or recomputes.
header: functions/custom_gradients.h

callbacks:
  - func: ForwardFunction(FunctionContext context, Tensor[] inputs) -> Tensor[]
    doc: computes the outputs of a custom function, with gradients off.
  - func: BackwardFunction(FunctionContext context, Tensor[] gradients) -> Tensor?[]
    doc: takes a gradient for each output of a custom function, and returns one, or none, for each input.
  - func: GradientHook(Tensor gradient) -> Tensor?
    doc: sees a gradient, and returns another to use in its place, or none.
  - func: Segment(Tensor[] inputs) -> Tensor[]
    doc: is a part of a model that may be run again.

objects:
  FunctionContext:
    doc: carries tensors from the forward of a custom function to its backward.
    methods:
      - func: save_for_backward(FunctionContext self, Tensor[] tensors) -> ()
        doc: keeps tensors for backward, which fails if one has been changed in place since.
      - func: saved_tensors(FunctionContext self) -> Tensor[]
        doc: returns what forward saved.
      - func: needs_input_grad(FunctionContext self) -> bool[]
        doc: tells for each input whether its gradient is wanted.
      - func: mark_non_differentiable(FunctionContext self, Tensor[] outputs) -> ()
        doc: declares outputs that have no gradient, such as indices.
      - func: mark_dirty(FunctionContext self, Tensor[] inputs) -> ()
        doc: declares inputs that forward changes in place, and returns.
  Hook:
    doc: stands for a hook on a tensor or a module. Releasing it leaves the hook in place.
    methods:
      - func: remove(Hook self) -> ()
        doc: takes the hook off.

functions:
  - func: apply_function(ForwardFunction forward, BackwardFunction backward, Tensor[] inputs) -> Tensor[]
    doc: runs forward, and has autograd use backward as its gradient. If that is made of differentiable operators, second derivatives work too.
    tags: calls_back
  - func: register_hook(Tensor self, GradientHook hook) -> Hook
    doc: has a function called each time that a tensor's gradient is computed.
  - func: checkpoint(Segment segment, Tensor[] inputs) -> Tensor[]
    doc: runs a segment without keeping its activations, and runs it again during backward, with the same random numbers and autocast.
    tags: calls_back
