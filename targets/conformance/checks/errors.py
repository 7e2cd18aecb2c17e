"""Each kind of error reaches the program, and leaves it unharmed."""

import torch
from torch import ones, zeros

FLAGS, ONE = ones(2, 2, dtype=torch.bool), ones(1)

# Each is the kind, words of the message, and a call.
FAILURES = [
    ("NotImplemented", "Bool", "mm", FLAGS, FLAGS),
    ("LinearAlgebra", "singular", "linalg_inv", zeros(2, 2)),
    ("Index", "index 9", "select.int", zeros(2), 0, 9),
    ("OutOfMemory", "allocate", "empty.memory_format", [1 << 45]),
    ("Runtime", "Default B failed", "_test_string_default", ONE, "\"'\\", "x"),
    ("Value", "3 items", "native_layer_norm_backward", ONE, ONE, [1], ONE, ONE, None, None, [True]),
]


def test_kinds(b):
    for kind, words, *call in FAILURES:
        with b.fails(words, kind):
            b.call(*call)
    for device in ("cuda", "mps"):
        if not b.device_available(device):
            with b.fails("built without", "MissingBackend"):
                b.zeros([1], device=device)
    y = b.exp(b.put(ones(1, requires_grad=True)))
    b.backward(y)
    with b.fails("second time", "Runtime"):
        b.backward(y)


def test_freed_handles(b):
    freed = b.ones([1])
    for _ in range(2):  # a second time is harmless
        b.act("free", object=freed)
        with b.fails("'self'", "Handle"):
            b.relu(freed)
        with b.fails("'tensors'", "Handle"):
            b.cat([ONE, freed])


def test_gradients_must_fit(b):
    y = b.neg(x := b.put(ones(3, 1, requires_grad=True)))
    for words, gradient in [("[3, 3]", ones(3, 3)), ("complex", ones(3, 1) * 1j)]:
        with b.fails(words, "Runtime"):
            b.backward(y, gradient)
    with b.fails("[3, 1]", "Runtime"):
        b.autograd_grad([y], [x], [ones(3, 3)])
