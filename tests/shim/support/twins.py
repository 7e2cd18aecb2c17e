"""One training run on each side: ours through the ABI, and Python's."""

import io
import os
import unittest

import pytest
import torch
from binding import mapped
from cases import optimisers as cases
from comparing import difference

from support import ShimError, shim

DEVICE = torch.device(os.environ.get("ATB_DEVICE", "cpu"))
STEPS = 100
IS_CURRENT = torch.__version__ >= (2, 14)

# Where Python has a _foreach form of these, it rounds differently from the one that we follow.
ONE_AT_A_TIME = ("ASGD", "Adafactor")


def call(method, *arguments, **keywords):
    """Such as call("optimizer_step", optimiser)."""
    namespace = "lr_scheduler" if method.startswith("scheduler") else "optim"
    return shim.call(f"{namespace}.{method}", *arguments, **keywords)


def our_scheduler(name, optimiser, arguments):
    def make(kind, **given):
        return shim.call(f"lr_scheduler.{kind}", **given)

    return cases.make_scheduler(make, name, optimiser, arguments)


def their_scheduler(name, optimiser, arguments):
    def make(kind, **given):
        return getattr(torch.optim.lr_scheduler, kind)(**given)

    return cases.make_scheduler(make, name, optimiser, arguments)


def through_file(state):
    file = io.BytesIO()
    torch.save(state, file)
    file.seek(0)
    return torch.load(file)


def leaves(*shapes, dtype=torch.float32):
    generator = torch.Generator().manual_seed(1)
    made = (torch.randn(shape, dtype=dtype, generator=generator) for shape in shapes)
    return [each.to(DEVICE).requires_grad_() for each in made]


class Run:
    """The last parameter has a group of its own, and the second gets a gradient only sometimes."""

    def __init__(self, is_ours, name, arguments, dtype=torch.float32, sparse=False):
        self.is_ours, self.sparse = is_ours, sparse or name == "SparseAdam"
        if self.sparse and DEVICE.type == "mock":
            raise unittest.SkipTest("the mock has no sparse tensors")
        shapes = [(37, 5), (3, 4), (2, 9)] if name == "Muon" else [(37, 5), (19,), (2, 3, 4)]
        self.params = leaves(*shapes, dtype=dtype)
        if name in ONE_AT_A_TIME:
            arguments = arguments | {"foreach": False}
        # In older releases, Python's Adagrad fails on a group that was added later.
        later = [] if name == "Adagrad" and not IS_CURRENT else self.params[2:]
        first = self.params[: 3 - len(later)]
        if is_ours:
            self.optimiser = call(name, first, **arguments)
            call("optimizer_add_param_group", self.optimiser, later, {"lr": 0.007})
        else:
            self.optimiser = getattr(torch.optim, name)(first, **arguments)
            self.optimiser.add_param_group({"params": later, "lr": 0.007})

    def train(self, steps):
        for step in steps:
            generator = torch.Generator().manual_seed(step)
            for index, param in enumerate(self.params):
                grad = torch.randn(param.shape, dtype=param.dtype, generator=generator).to(DEVICE)
                if self.sparse:
                    grad[step % 2] = 0
                    grad = grad.to_sparse(1)
                param.grad = None if index == 1 and step % 3 == 0 else grad
            call("optimizer_step", self.optimiser) if self.is_ours else self.optimiser.step()
        return self

    def state(self):
        if self.is_ours:
            return call("optimizer_state_dict", self.optimiser)
        return self.optimiser.state_dict()

    def take_over(self, other):
        with torch.no_grad():
            for param, value in zip(self.params, other.params, strict=True):
                param.copy_(value)
        if self.is_ours:
            call("optimizer_load_state_dict", self.optimiser, other.state())
        else:
            self.optimiser.load_state_dict(through_file(other.state()))
        return self

    def outcome(self):
        return [self.params, self.state()]


class Case(unittest.TestCase):
    def assert_same(self, got, wanted):
        assert difference(got, wanted) is None

    def assert_fails(self, kind, words, function, *arguments, **keywords):
        with pytest.raises(ShimError) as caught:
            function(*arguments, **keywords)
        assert words in str(caught.value)
        assert caught.value.kind == kind


def frozen(value):
    """A copy that later changes do not reach."""
    return mapped(value, lambda part: part.detach().clone() if torch.is_tensor(part) else part)
