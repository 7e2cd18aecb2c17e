"""Whole models in each language, against the same programs in Python."""

import math
import re
from pathlib import Path

import pytest
from benchmarks.feature_programs import build_features
from harness.commands import run
from harness.files import made
from harness.packages import HUB_CACHE, beside
from harness.places import CACHE, RUN, TESTS
from harness.workers import shared

HERE = TESTS / "bindings"


@shared
def finetuned_in_python(libtorch):
    folder, weights = made(RUN / "finetune"), CACHE / "resnet18.a1_in1k.safetensors"
    libtorch.python(HERE / "nn/judge_finetune.py", "prepare", folder, weights)
    return folder


@pytest.mark.nn
def test_finetuning_resumes_with_pythons_bits(package, libtorch):
    """One epoch, and then a second from its checkpoint, must equal Python's two in one run."""
    program, folder = package.example("finetune"), finetuned_in_python(libtorch)
    files = [folder / "weights.safetensors", folder / "data.safetensors", "checkpoint.pt"]
    Path("progress").write_text(run(program, *files, 1) + run(program, *files, 2))
    libtorch.python(HERE / "nn/judge_finetune.py", "judge", folder, "checkpoint.pt", "progress")


@pytest.mark.nn
def test_the_benchmarks_models_give_pythons_bits(package, libtorch):
    libtorch.python(TESTS / "benchmarks/models.py", "check", package.program("bench"))


@pytest.mark.nn
@pytest.mark.languages("fsharp")
def test_a_network_learns_a_differential_equation(package):
    rows = re.findall(r"u\((\S+)\) = (\S+),", run(package.example("ode")))
    assert len(rows) == 5
    for time, value in rows:
        assert float(value) == pytest.approx(math.exp(-(float(time) ** 2)), abs=0.01)


@pytest.mark.exported
def test_every_round_of_the_benchmark_of_features_runs(package, libtorch):
    libtorch.python(TESTS / "benchmarks/features.py", "check", build_features(package))


@pytest.mark.weights
@pytest.mark.languages("go")
@pytest.mark.long
def test_chat_equals_transformers(package, libtorch):
    words = [HERE / "nn/chat.py", package.example("chat"), Path.cwd(), HUB_CACHE]
    libtorch.python(*words, env={"PYTHONPATH": beside(libtorch, "transformers")})


@pytest.mark.weights
@pytest.mark.languages("go")
@pytest.mark.long
def test_gpt2_equals_transformers(package, libtorch):
    words = [HERE / "nn/gpt2.py", package.example("gpt2"), Path.cwd(), HUB_CACHE]
    libtorch.python(*words, env={"PYTHONPATH": beside(libtorch, "transformers")})
