"""The arguments and results that other bindings have got wrong."""

import torch
from cases.layer import DEVICE
from torch import ones, tensor, zeros

GRID = torch.arange(6).view(2, 3)
PAIR, ORIGIN = [1, 1], [0, 0]
IMAGES = [ones(1, 1, 2, 2), ones(1, 1, 3, 3), ones(1, 1, 2, 2)]
STATE, WEIGHTS = [zeros(1, 2, 4), zeros(1, 2, 4)], [ones(16, 3), ones(16, 4)]

# Each is an operator, its arguments, and those that are given by name.
CALLS = {
    "a defaulted Scalar": ("leaky_relu", [tensor([-1.0])], {"negative_slope": 0.2}),
    "an integer for a Scalar": ("linalg_vector_norm", [tensor([3.0, 4.0])], {"ord": 1}),
    "zero is not unset": ("add.Tensor", [ones(1), ones(1)], {"alpha": 0}),
    "an empty list as a default": ("max_pool2d", [ones(1, 1, 28, 28), [2, 2]], {}),
    "omitted is not None": ("randint", [1, [2]], {}),
    "None is not omitted": ("randint", [1, [2]], {"dtype": None}),
    "None is not empty": ("any.dims", [GRID], {}),
    "empty is not None": ("any.dims", [GRID], {"dim": []}),
    "an optional Scalar": ("clamp", [tensor([-1, 5])], {"max": 2}),
    "an empty shape": ("zeros", [[]], {}),
    "an empty list of dimensions": ("roll", [GRID, [1]], {}),
    "a list of optionals": ("index.Tensor", [GRID, [None, tensor([2])]], {}),
    "a Scalar's width": ("add.Scalar", [tensor([0]), 2**53 + 1], {}),
    **{f"the kind of {x}": ("full", [[1], x], {}) for x in (1, 1.0, True, 1j)},
    "absent results": (
        "convolution_backward",
        [*IMAGES, None, PAIR, ORIGIN, PAIR, False, ORIGIN, 1, [True, False, False]],
        {},
    ),
    "a receiver that is not first": (
        "where.self",
        [tensor([True, False]), GRID[0, :2], GRID[1, :2]],
        {},
    ),
    "escapes in a default": ("_test_string_default", [ones(1)], {}),
    "many results": (
        "lstm.input",
        [ones(5, 2, 3), STATE, WEIGHTS, False, 1, 0.0, False, False, False],
        {},
    ),
}


def test_calls(b):
    for label, (name, arguments, keywords) in CALLS.items():
        family, _, overload = name.partition(".")
        given = torch.utils._pytree.tree_map_only(torch.Tensor, lambda x: x.to(DEVICE), arguments)
        wanted = getattr(getattr(torch.ops.aten, family), overload or "default")(*given, **keywords)
        for _ in range(2):  # as a function, and as a method
            b.expect(b.call(name, *given, **keywords), wanted, label)


def test_calls_by_name(b):
    b.expect(b.operator("aten::add.Tensor", tensor([1]), tensor([2]), alpha=10), tensor([21]))
    with b.fails("nothing", "NotImplemented"):
        b.operator("myops::nothing")


def test_printing(b):
    b.expect(b.to_text(GRID), "tensor([[0, 1, 2],\n        [3, 4, 5]])")
    b.expect(b.to_text(tensor([0.5, -2]).double()), "tensor([ 0.5000, -2.0000], dtype=float64)")
    long = "tensor([   0,    1,    2, ..., 1997, 1998, 1999], shape=[2000])"
    b.expect(b.to_text(torch.arange(2000)), long)


def test_comparing(b):
    x = tensor([1.0, 2.0, 3.0])
    b.assert_close(x + 1e-7, x)
    b.assert_close(x + 0.1, x, rtol=0, atol=0.2)
    for words in ("1 of 3", "[1]: 2.5, but 2"):
        with b.fails(words, "Value"):
            b.assert_close(tensor([1.0, 2.5, 3.0]), x)


def test_printing_other_kinds_of_tensor(b):
    for value, text in {
        b.to_sparse(
            tensor([0, 7.5])
        ): "tensor(indices=tensor([[1]]), values=tensor([7.5000]), shape=[2], nnz=1, layout=Sparse)",
        b.operator(
            "_nested_tensor_from_tensor_list", [tensor([1, 2]), tensor([3])]
        ): "nested_tensor([ tensor([1, 2]), tensor([3]) ])",
        b.quantize_per_tensor(
            tensor([1.5]), 0.5, 3, "qint8"
        ): "tensor([1.5000], dtype=qint8, scale=0.5, zero_point=3)",
    }.items():
        b.expect(" ".join(b.to_text(value).split()), text)
