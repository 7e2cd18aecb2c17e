"""What the cases of checks/layers.py are written with."""

import math
import os

import torch

DEVICE = os.environ.get("ATB_DEVICE", "cpu")
# The layers follow this release of Python's. An older one lacks some arguments, and prints less.
IS_CURRENT = torch.__version__ >= (2, 14)
# An accelerator's backward kernels may add in any order.
GRADIENT_TOLERANCE = 0 if DEVICE == "cpu" else 1e-4


class Make:
    """A call of a class, which may be an argument of another."""

    def __init__(self, name, /, *args, **kwargs):
        self.name, self.args, self.kwargs = name, args, kwargs
        self.inputs, self.options, self.method = (), {}, "forward"

    def on(self, *inputs, by="forward", **options):
        """Gives the arguments of a run, and the method that takes them."""
        self.inputs, self.options, self.method = inputs, options, by
        return self


def normal(*shape):
    return torch.randn(shape)


def unit(*shape):
    return torch.rand(shape) * 0.9 + 0.05


def below(limit, *shape):
    return torch.randint(limit, shape)


def signs(*shape):
    targets = below(2, *shape) * 2.0 - 1
    targets.is_constant = True  # SoftMarginLoss has no gradient for its own
    return targets


def causal(size):
    return torch.full((size, size), -math.inf).triu(1)
