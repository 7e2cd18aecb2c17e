"""assert_close and compare, against PyTorch's own."""

import itertools
import math
import operator

import pytest
import torch
from support import ShimError, shim

SYMBOLS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
DTYPES = [torch.float16, torch.bfloat16, torch.float32, torch.float64, torch.complex64]


def complaint(*arguments, **keywords):
    try:
        shim.call("assert_close", *arguments, **keywords)
    except ShimError as error:
        return str(error)
    return None


def pytorch_complains(*arguments, **keywords):
    try:
        torch.testing.assert_close(*arguments, **keywords)
    except AssertionError:
        return True
    return False


def test_each_symbol_with_a_number_on_either_side():
    tensor = torch.tensor([1.0, 2.0, 3.0, math.nan])
    pairs = [(tensor, 2), (2.0, tensor), (tensor, tensor.flip(0)), (tensor.long(), 1.5)]
    for (symbol, function), pair in itertools.product(SYMBOLS.items(), pairs):
        assert shim.call("compare", symbol, *pair).equal(function(*pair)), symbol


def test_mistakes():
    with pytest.raises(ShimError, match="no comparison <>"):
        shim.call("compare", "<>", torch.ones(1), 1)
    with pytest.raises(ShimError, match="argument 'right'"):
        shim.call("compare", "<", 1, 2)


def test_the_verdict_is_pytorchs():
    odd = [math.nan, math.inf, -math.inf, 0.0]
    numbers = [(size, size * (1 + 10**-n)) for size in (1e-6, 1, 900) for n in range(1, 9)]
    pairs = [
        [torch.tensor([number], dtype=dtype) for number in pair]
        for dtype in DTYPES
        for pair in [*numbers, *itertools.product(odd, odd)]
    ]
    pairs += [
        (torch.tensor(2**62), torch.tensor(2**62 + 1)),
        (torch.tensor([0], dtype=torch.uint8), torch.tensor([255], dtype=torch.uint8)),
        (torch.tensor([True]), torch.tensor([False])),
        (torch.tensor([True]), torch.tensor([True])),
        (torch.empty(0, 3), torch.empty(0, 3)),
        (torch.eye(2).to_sparse(), torch.eye(2).to_sparse()),
        (torch.eye(2).to_sparse(), torch.eye(2).to_sparse() * 2),
        (torch.eye(2).to_sparse(), torch.eye(2)),
        (torch.ones(2, requires_grad=True) * 2, torch.ones(2)),
        (torch.tensor([1j]).conj(), torch.tensor([-1j])),
    ]
    verdicts = set()
    for pair, options in itertools.product(
        pairs, [{}, {"equal_nan": True}, {"rtol": 0.0, "atol": 0.0}, {"rtol": 0.01, "atol": 1}]
    ):
        verdict = pytorch_complains(*pair, **options)
        assert (complaint(*pair, **options) is not None) == verdict, (pair, options)
        verdicts.add(verdict)
    assert verdicts == {True, False}


def test_it_says_where_they_differ():
    expected = torch.arange(6.0).view(2, 3)
    actual = expected + torch.tensor([[0, 0.25, 0], [0, 0, 0.5]])
    assert (
        complaint(actual, expected) == "2 of 6 elements are not close (rtol 1.3e-06, atol 1e-05). "
        "The largest difference is at [1, 2]: 5.5, but 5 was expected"
    )
    assert "at [0]: nan, but 1" in complaint(torch.tensor([math.nan, 9]), torch.ones(2))


def test_it_names_what_else_differs():
    ones = torch.ones(2)
    assert "shape is [2], but [2, 1] was" in complaint(ones, ones.view(2, 1))
    assert "dtype is float32, but int64 was" in complaint(ones, ones.long())
    assert "device is meta, but cpu was" in complaint(ones.to("meta"), ones)
    assert "zero or more" in complaint(ones, ones, rtol=-1)
