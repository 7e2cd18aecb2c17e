# Comparing tensors.
header: functions/testing.h

functions:
  - func: assert_close(Tensor actual, Tensor expected, float? rtol=None, float? atol=None, bool equal_nan=False) -> ()
    doc: fails unless two tensors have one shape, dtype and device and nearly the same elements, and says where they differ most. The tolerances follow the dtype unless they are given.
    tags: [sized, fallible]
  # For languages with operators. Each side is a tensor or a number, and at least one is a tensor.
  - func: compare(str symbol, Any left, Any right) -> Tensor
    doc: is Python's left == right, or the same with one of != < <= > >=.
    internal: true
    tags: [repeatable, sized, bounded]
