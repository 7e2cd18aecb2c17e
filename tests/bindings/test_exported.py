"""Whole models that pass between Python and each language through torch.export."""

import pytest
from harness.commands import run
from harness.examples import numbers_of_float32, serve
from harness.files import made
from harness.packages import HUB_CACHE, beside
from harness.places import RUN, TESTS
from harness.workers import shared

pytestmark = pytest.mark.exported
INSIDE = TESTS / "shim/exported"


@pytest.mark.long
@pytest.mark.parametrize(
    "name", ["nodes", "models", "files", "recording", "layers", "operators", "passes", "frozen"]
)
def test_in_the_shim(libtorch, shim, fixtures, name):
    libtorch.pytest(INSIDE / f"test_{name}.py")


@pytest.mark.long
def test_architectures(libtorch, shim, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(beside(libtorch, "transformers")), prepend=":")
    libtorch.pytest(INSIDE / "test_architectures.py", env={"HUB_CACHE": HUB_CACHE})


@shared
def minilm(libtorch):
    folder, name = made(RUN / "minilm"), "sentence-transformers/all-MiniLM-L6-v2"
    words = [TESTS / "harness/reference/sentences.py", folder, name, HUB_CACHE]
    said = libtorch.python(*words, env={"PYTHONPATH": beside(libtorch, "transformers")})
    return pytest.skip(said) if said.startswith("skipped") else folder


def test_minilm_is_served_with_pythons_bits(package, libtorch):
    serve(package.example("serve"), minilm(libtorch))


@pytest.mark.parametrize("runtime", ["python", "onnx"])
def test_a_trained_transformer_runs_in(package, libtorch, runtime):
    settings = {"PYTHONPATH": beside(libtorch, "onnx")} if runtime == "onnx" else {}
    printed = numbers_of_float32(run(package.example("transformer"), "model.pt2"))
    words = [TESTS / "bindings/nn/judge_transformer.py", "model.pt2", runtime]
    libtorch.python(*words, input=" ".join(map(repr, printed)), env=settings)
