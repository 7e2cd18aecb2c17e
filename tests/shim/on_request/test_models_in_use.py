"""Models from bytes, and TorchScript modules that change while they run. FIXTURES names a folder."""

import concurrent.futures
import os
import tempfile
from pathlib import Path
from unittest import mock

import pytest
import torch
from support import ShimError, shim

FIXTURES = Path(os.environ["FIXTURES"])


class Scaler(torch.nn.Module):
    factors: list[float]

    def __init__(self, count):
        super().__init__()
        self.factors = [1.0] * count

    def forward(self, x):
        for factor in self.factors:
            x = x * factor
        return x


@torch.jit.interface
class Stage(torch.nn.Module):
    def forward(self, input: torch.Tensor) -> torch.Tensor:
        pass


class Holder(torch.nn.Module):
    stage: Stage

    def __init__(self):
        super().__init__()
        self.stage = torch.nn.ReLU()

    def forward(self, input):
        return self.stage.forward(input) + 1


def load(module):
    content = torch.jit.script(module).save_to_buffer()
    return shim.call("load_script_module_from_bytes", content)


def test_an_exported_model_from_bytes():
    path, x = FIXTURES / "model.pt2", torch.randn(1, 8)
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, TMPDIR=folder):
        model = shim.call("load_exported_model_from_bytes", path.read_bytes())
        with pytest.raises(ShimError, match="the data is a truncated zip"):
            shim.call("load_exported_model_from_bytes", path.read_bytes()[:999])
        assert os.listdir(folder) == []
    wanted = torch._inductor.aoti_load_package(str(path))(x)
    assert torch.equal(shim.call("exported_model_run", model, [x])[0], wanted)


def test_attributes_change_between_calls():
    module = load(Scaler(40))

    def serve():
        return {float(shim.call("script_module_run", module, [torch.ones(())])) for _ in range(100)}

    with concurrent.futures.ThreadPoolExecutor() as pool:
        workers = [pool.submit(serve) for _ in range(3)]
        while not all(worker.done() for worker in workers):
            for factor in 2.0, 1.0:
                shim.call("script_module_set_attribute", module, "factors", [factor] * 40)
    assert set().union(*(w.result() for w in workers)) <= {1.0, 2.0**40}


def test_an_interface_takes_a_module_of_another_file():
    holder, x = load(Holder()), torch.tensor([-1.0, 2.0])
    shim.call("script_module_set_submodule", holder, "stage", load(torch.nn.Tanh()))
    assert torch.equal(shim.call("script_module_run", holder, [x]), x.tanh() + 1)
    shim.call("script_module_set_submodule", holder, "stage", holder)
    assert torch.equal(shim.call("script_module_run", holder, [x]), x.tanh() + 1 + 1)


def test_a_copy_has_its_own_leaves_and_keeps_ties():
    first, second = torch.nn.Linear(2, 2), torch.nn.Linear(2, 2)
    second.weight, first.bias.requires_grad = first.weight, False
    copy = shim.call("script_module_copy", load(torch.nn.Sequential(first, second)))
    names, tensors = shim.call("script_module_parameters", copy)
    assert names == ["0.weight", "0.bias", "1.bias"]
    assert [(t.is_leaf, t.requires_grad) for t in tensors] == [
        (True, True),
        (True, False),
        (True, True),
    ]


def test_a_traced_module_has_its_tensors():
    path = FIXTURES / "cnn.pt"
    loaded, wanted = shim.call("load_tensors", str(path)), torch.jit.load(path).state_dict()
    torch.testing.assert_close(loaded, dict(wanted), rtol=0, atol=0)
