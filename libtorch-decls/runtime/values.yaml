# For a binding whose tensors are immutable values.
header: functions/values.h

functions:
  - func: isolated_copy(Tensor self) -> Tensor
    doc: returns a copy that shares neither memory nor a graph with the tensor, and has no mode's mark.
    internal: true
    tags: [repeatable, sized]
  - func: fix_numerics() -> ()
    doc: refuses every later change to the default dtype and to the precision of products.
    internal: true
