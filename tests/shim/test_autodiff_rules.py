"""The shim's own rules for vmap and forward mode. Nothing here may make PyTorch register its own."""

import subprocess
import sys

import pytest
import torch
from programs import func_references
from support import shim
from support.operators import assert_same, through_shim

CASES = func_references.cases(through_shim)


@pytest.fixture(scope="module")
def references(tmp_path_factory):
    path = tmp_path_factory.mktemp("references") / "func.pt"
    subprocess.run([sys.executable, func_references.__file__, path], check=True)
    return torch.load(path)


@pytest.mark.parametrize("name", CASES)
def test_batched_gradients_and_hessians(name, references):
    def function(inputs):
        return [CASES[name](inputs[0])]

    x = func_references.batch()
    (slopes,) = shim.call(
        "autodiff.vmap", lambda row: shim.call("autodiff.grad", function, row), [x]
    )
    assert_same([slopes, shim.call("autodiff.hessian", function, [x[0]])[0][0]], references[name])
