"""On CUDA. Any release will do, so these tests have builds of their own."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from harness.commands import attempt
from harness.files import read, write
from harness.libtorch import ir_file, of_interpreter
from harness.package import bundled_package
from harness.places import ROOT, TESTS
from harness.workers import locked, shared

pytestmark = [pytest.mark.gpu, pytest.mark.long]
PROBE = "import sys, torch; assert torch.cuda.is_available(); print(torch.__path__[0])"


@pytest.fixture
def libtorch(monkeypatch):
    """The other fixtures build on this one, in place of the bundled release."""
    if not shutil.which("nvidia-smi"):
        pytest.skip("there is no CUDA device")
    python = Path(shutil.which(os.environ.get("CUDA_PYTHON", "python3")))
    if not (found := attempt(python, "-c", PROBE).stdout.strip()):
        pytest.skip(f"{python} has no PyTorch that sees a CUDA device; CUDA_PYTHON names another")
    monkeypatch.setenv("ATB_DEVICE", "cuda")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    return of_interpreter("gpu", python, Path(found))


@pytest.fixture
def package(language, libtorch, shim):
    with locked("device"):  # some tests fill its memory
        yield bundled_package(language, libtorch.work)


def test_the_shim(libtorch, shim):
    with locked("device"):
        for file in [
            *TESTS.glob("shim/test_*.py"),
            TESTS / "shim/on_request/test_device_memory.py",
        ]:
            libtorch.pytest(file)


def test_cases(fixtures, package):
    assert package.run_cases()[0]


def test_layers_optimisers_and_files_conform(package, libtorch):
    libtorch.kit()
    parts = "layers modules initialisers optimisers training weights".split()
    print(libtorch.conform(*(f"--part={part}" for part in parts), "--", package.driver()))


@shared
def record_on_cuda(libtorch):
    """Of the operators that this libtorch declares as the binding does."""
    bound = {function["schema"] for function in json.loads(read(ir_file()))["operators"]}
    kit, paths = libtorch.kit(), {"PYTHONPATH": ROOT / "targets/conformance"}
    listing = write(kit / "shared.txt", *sorted(bound.intersection(libtorch.schemas())))
    libtorch.python("-m", "samples.record", listing, kit / "cuda.bin", kit / "cuda.txt", env=paths)
    return kit / "cuda.bin"


def test_samples_replay(package, libtorch):
    output = libtorch.replay(package.driver(), f"replay:{record_on_cuda(libtorch)}")
    print(re.search(r"^\d{4} overloads replayed bit for bit.*", output, re.M)[0])
