"""Transforms and the host's modules on ATB_DEVICE, whose gradients have their own thread."""

import os
import re
import warnings

import pytest
import torch
from support import shim
from support.operators import assert_same, in_python
from support.operators import through_shim as op
from test_autodiff import OURS, THEIRS, curve, height, listed, ours, plain, twins
from test_functional import OURS as FUNCTIONS
from test_functional import cases, outcome
from test_nn import do, make
from test_own_modules import adapted_layers, assert_trains_alike
from torch import func, nn
from torch.nn.utils import parametrizations

DEVICE = torch.device(os.environ["ATB_DEVICE"])


def randn(*shape):
    return torch.randn(shape, device=DEVICE)


def moved(mine, theirs):
    do(mine, "to_device", DEVICE)
    return mine, theirs.to(DEVICE)


def test_each_transform():
    inputs, along, both = [randn(4), randn(4, 4)], [randn(4), randn(4, 4)], (0, 1)
    assert_same(ours("grad", listed(height), inputs), func.grad(plain(height), both)(*inputs))
    value, pushed = func.jvp(plain(curve), tuple(inputs), tuple(along))
    assert_same(ours("jvp", listed(curve), inputs, along), ([value], [pushed]))
    assert_same(ours("jacobian", listed(curve), inputs), [func.jacrev(plain(curve), both)(*inputs)])
    assert_same(ours("hessian", listed(height), inputs), func.hessian(plain(height), both)(*inputs))


@pytest.mark.parametrize("outer", OURS)
@pytest.mark.parametrize("inner", OURS)
def test_transforms_nest(outer, inner):
    def function(op):
        return lambda x: op("mul.Tensor", op("sin", x), op("sum", op("exp", x)))

    x = randn(2, 1, 2)
    wanted = THEIRS[outer](THEIRS[inner](function(in_python)))(x)
    assert_same(OURS[outer](OURS[inner](function(op)))(x), wanted)


def test_per_sample_gradients():
    (mine, theirs), x = moved(*twins()), randn(6, 3)

    def of_sample(sample):
        def loss(given):
            return [op("sum", op("square", do(mine, "functional_call", given, sample[0])))]

        return ours("grad", loss, do(mine, "parameters"))

    def loss(given, x):
        return func.functional_call(theirs, given, x).square().sum()

    wanted = func.vmap(func.grad(loss), (None, 0))(dict(theirs.named_parameters()), x)
    assert_same(ours("vmap", of_sample, [x]), [*wanted.values()])


def test_the_hosts_forward_inside_a_layer():
    assert_trains_alike(*moved(*adapted_layers()), randn(3, 2, 4))


@pytest.mark.parametrize("norm", ["weight_norm", "spectral_norm"])
def test_parametrizations(norm):
    torch.manual_seed(1)
    theirs = getattr(parametrizations, norm)(nn.Linear(3, 4, device=DEVICE))
    torch.manual_seed(1)
    assert_trains_alike(make(norm, make("Linear", 3, 4, device=DEVICE)), theirs, randn(2, 3))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_functional(name):
    def there(value):
        if not isinstance(value, torch.Tensor):
            return value
        return value.detach().to(DEVICE).requires_grad_(value.requires_grad)

    def outcome_there(function, arguments, keywords):
        keywords = {key: there(value) for key, value in keywords.items()}
        return outcome(function, [*map(there, arguments)], keywords)

    rows = [row for pattern, *row in cases() if re.fullmatch(pattern, name)]
    assert rows
    for row in rows:
        got = outcome_there(lambda *a, **k: shim.call(f"functional.{name}", *a, **k), *row)
        with warnings.catch_warnings(action="ignore"):
            wanted = outcome_there(getattr(nn.functional, name), *row)
        # Some gradients are summed by atomic additions, in any order.
        torch.testing.assert_close(got, wanted, equal_nan=True)
