"""Two ways to run an operator, so that one function serves both sides of a comparison."""

import functools

import torch

from .abi import shim


def through_shim(name, *arguments):
    """It runs in the modes and the transforms that the callback was given."""
    return shim.call("call_operator", name, list(arguments))[0]


def in_python(name, *arguments):
    return functools.reduce(getattr, name.split("."), torch.ops.aten)(*arguments)


def assert_same(ours, theirs):
    """Bit for bit, through any nesting of lists and tuples."""
    torch.testing.assert_close(ours, theirs, rtol=0, atol=0, equal_nan=True)
