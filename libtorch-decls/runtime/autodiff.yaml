# The transforms of torch.func. Each runs its function at once, so they nest by calling each other.
part: autodiff
namespace: autodiff
header: parts/autodiff/autodiff.h

functions:
  - func: grad(TensorFunction function, Tensor[] inputs) -> Tensor[]
    doc: returns the gradient of a function that returns one number, for each input. Tensors that it only mentions are constants.
    tags: calls_back
  - func: grad_and_value(TensorFunction function, Tensor[] inputs) -> (Tensor[] gradients, Tensor[] outputs)
    doc: is grad of a function's first output, and also returns all its outputs.
    tags: calls_back
  - func: vjp(TensorFunction function, Tensor[] inputs, Tensor[] cotangents) -> (Tensor[] outputs, Tensor[] gradients)
    doc: returns a function's outputs, and the product of cotangents with its Jacobian for each input, by reverse mode.
    tags: calls_back
  - func: jvp(TensorFunction function, Tensor[] inputs, Tensor[] tangents) -> (Tensor[] outputs, Tensor[] output_tangents)
    doc: returns a function's outputs, and how fast each changes along tangents, by forward mode.
    tags: calls_back
  - func: jacobian(TensorFunction function, Tensor[] inputs, bool forward_mode=False) -> Tensor[][]
    doc: returns the derivative of each output by each input, with the output's shape and then the input's.
    tags: calls_back
  - func: hessian(TensorFunction function, Tensor[] inputs) -> Tensor[][]
    doc: returns the second derivative of a function with one output, for each pair of inputs.
    tags: calls_back
  - func: vmap(TensorFunction function, Tensor[] inputs, int[]? in_dims=None, int out_dim=0, str randomness="error") -> Tensor[]
    doc: applies a function to every row of its inputs, by running it once on the whole batch. Tensors that it only mentions are the same for each row.
    tags: calls_back

  # grad for a lazy language, which runs the function itself between these two.
  - func: open_variables(Tensor[] inputs) -> Tensor[]
    doc: returns a variable for each input, to compute an output from.
    internal: true
  - func: close_variables(Tensor output, Tensor[] variables) -> (Tensor value, Tensor[] gradients)
    doc: returns an output and its gradients. They keep a graph only if they depend on other variables that are open.
    internal: true
    tags: heavy
