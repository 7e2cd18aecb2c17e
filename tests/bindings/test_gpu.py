"""On CUDA. Any release will do, so these tests have builds of their own."""

import dataclasses
import json
import os
import re
import shutil
from pathlib import Path

import pytest
from harness.commands import attempt, run
from harness.files import read, write
from harness.libtorch import ir_file, of_interpreter
from harness.package import bundled_package
from harness.places import ROOT, TESTS
from harness.workers import locked, shared

pytestmark = [pytest.mark.gpu, pytest.mark.long]
PARTS = "layers modules initialisers optimisers training weights torchscript exported".split()
FILES = sorted(TESTS.glob("shim/test_*.py"))
ON_REQUEST = ("accelerator", "loaders_on_a_device", "models_on_a_device", "transforms_on_a_device")
FILES += [TESTS / f"shim/on_request/test_{name}.py" for name in ON_REQUEST]
SHARES = 8  # of the samples: CUDA compiles many kernels as they are first used
PROBE = """import sys, torch
torch.ones(1, device="cuda")
print(sys.executable, *torch.__path__, sep="\\n")"""


@shared
def libtorch_on_device():
    if not shutil.which("nvidia-smi"):
        pytest.skip("there is no CUDA device")
    python = Path(shutil.which(os.environ.get("CUDA_PYTHON", "python3")))
    if not (found := attempt(python, "-c", PROBE).stdout.splitlines()):
        pytest.skip(f"{python} has no PyTorch that sees a CUDA device; CUDA_PYTHON names another")
    # A warning from an unknown compiler should not cost a run on a rented machine.
    return dataclasses.replace(of_interpreter("gpu", *map(Path, found)), strict=False)


@pytest.fixture
def libtorch(monkeypatch):
    """The other fixtures build on this one, in place of the bundled release."""
    monkeypatch.setenv("ATB_DEVICE", "cuda")
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    return libtorch_on_device()


@pytest.fixture
def package(language, libtorch, shim):
    return bundled_package(language, libtorch.work)


@shared
def driver_of(language, libtorch):
    return bundled_package(language, libtorch.work).driver()


@pytest.mark.parametrize("file", FILES, ids=lambda f: f.stem[5:])
def test_the_shim(libtorch, shim, file):
    with locked("device", alone=False):
        libtorch.pytest(file)


def test_a_full_device(libtorch, shim):
    with locked("device"):
        libtorch.pytest(TESTS / "shim/on_request/test_device_memory.py")


@pytest.mark.long(3)
def test_cases(fixtures, package):
    with locked("device", alone=package.language != "c"):  # the others' cases fill its memory
        assert package.run_cases()[0]


@pytest.mark.parametrize("part", PARTS)
def test_conformance(libtorch, language, part):
    libtorch.kit()
    libtorch.use_shim()
    with locked("device", alone=False):
        table = libtorch.conform(f"--part={part}", "--", driver_of(language, libtorch))
    print(re.search(f"^{part} +passed.*", table, re.M)[0])


@shared
def shared_operators(libtorch):
    """A file with those that this libtorch declares as the binding does."""
    bound = {function["schema"] for function in json.loads(read(ir_file()))["operators"]}
    return write(
        libtorch.work / "samples/shared.txt", *sorted(bound.intersection(libtorch.schemas()))
    )


@shared
def record_on_cuda(libtorch, share):
    listing = shared_operators(libtorch)
    files = [listing.with_name(f"{share}.{ending}") for ending in ("bin", "txt")]
    paths = {"PYTHONPATH": ROOT / "targets/conformance", "ATB_IR": ir_file()}
    libtorch.python("-m", "samples.record", listing, *files, share, SHARES, env=paths)
    return files[0]


@pytest.mark.long(2)
@pytest.mark.parametrize("share", range(SHARES))
def test_samples_replay(libtorch, language, share):
    with locked("device", alone=False):
        recording = record_on_cuda(libtorch, share)
        libtorch.use_shim()
        libtorch.kit()
        output = libtorch.replay(driver_of(language, libtorch), f"replay:{recording}")
    print(re.search(r"^\d{3,} overloads replayed bit for bit.*", output, re.M)[0])


def test_the_shim_loads_what_python_does(libtorch, shim):
    probe = [shim / "lib/atenbind/probe", "--list"]
    assert {"torch_cuda", "nvrtc", "cublasLt"} <= set(re.findall(r"/lib(\w+)\.so", run(*probe)))
    assert "libtorch_cuda" not in run(*probe, env={"ATENBIND_CPU_ONLY": "1"})
