"""Starts the tests that run inside PyTorch's Python. Each file changes its process, so it has its own."""

import os

import pytest
from harness.places import SO, TESTS

SHIM = TESTS / "shim"
ON_MOCK = [SHIM / f"test_{name}.py" for name in ("callbacks", "nn", "nn_behaviour", "optim")]
ON_REQUEST = ("accelerator", "loaders_on_a_device", "models_on_a_device")
ON_MOCK += [SHIM / f"on_request/test_{name}.py" for name in ON_REQUEST]


@pytest.mark.shim
@pytest.mark.parametrize("file", sorted(SHIM.glob("test_*.py")), ids=lambda file: file.stem[5:])
def test_shim(libtorch, shim, file):
    libtorch.pytest(file)


@pytest.mark.shim
@pytest.mark.parametrize("file", ON_MOCK, ids=lambda file: file.stem[5:])
def test_on_the_mock_accelerator(libtorch, shim, file):
    mock = libtorch.build_native(f"libmock.{SO}")
    libtorch.pytest(file, env={"ATB_DEVICE": "mock:1", "ATB_MOCK": mock})


@pytest.mark.weights
def test_models_in_use(libtorch, shim, fixtures):
    libtorch.pytest(SHIM / "on_request/test_models_in_use.py")


@pytest.mark.differential
@pytest.mark.long
def test_the_runtime_equals_python(libtorch, shim, fixtures, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(TESTS / "bindings/conversions"), prepend=":")
    seed = os.environ.get("SEED", 0)
    monkeypatch.setenv("RUST_BACKTRACE", "0")
    libtorch.python(SHIM / "differential/compare.py", fixtures, ".", seed)
