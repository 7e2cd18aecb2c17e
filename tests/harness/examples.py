"""Judges the examples that every release has, against PyTorch's own results."""

import json
import re
from array import array

import pytest

from .commands import run
from .files import read
from .places import ROOT

NUMBER = r"-?\d+\.\d*(?:e[-+]?\d+)?"


def numbers(text):
    return [float(word) for word in re.findall(NUMBER, text)]


def lstm(program, fixtures):
    text = ROOT / "examples/text.txt"
    progress, _, sample = run(program, text, 150).partition("sample:\n")
    losses = numbers(progress)
    assert len(losses) > 2 and losses[-1] < losses[0] / 5
    assert sum(word in read(text).split() for word in sample.split()) > 20


def attention(program, fixtures):
    got = numbers(run(program, fixtures / "attention.safetensors"))
    wanted = [*map(float, read(fixtures / "attention.txt").split())]
    assert got == pytest.approx(wanted, abs=1e-6, rel=0)


def numbers_of_float32(text):
    """Each language prints enough digits to tell one float32 from the next."""
    return array("f", map(float, re.findall(r"-?[\d.]+(?:[eE][-+]?\d+)?", text)))


def good_answers(output, first_bad_size):
    """Every fourth worker's request has a size that no other has, which its error must name."""
    answers = re.findall(r"^worker (\d+): (.*)$", output, re.M)
    answers = sorted((int(worker), answer) for worker, answer in answers)
    assert [worker for worker, _ in answers] == [*range(32)]
    for worker, answer in answers[3::4]:
        assert answer.startswith("error:") and str(first_bad_size + worker) in answer
    return [(worker, answer) for worker, answer in answers if worker % 4 != 3]


def serve(program, fixtures):
    wanted = json.loads(read(fixtures / "embeddings.json"))
    for worker, answer in good_answers(run(program, fixtures / "encoder.pt2"), 600):
        assert numbers_of_float32(answer) == array("f", wanted[worker])


def serve_compiled(program, fixtures):
    """In 0.1.0 and 0.2.0, the example serves a model that AOTInductor compiled."""
    wanted = read(fixtures / "served.txt").split()
    for worker, answer in good_answers(run(program, fixtures / "model.pt2"), 100):
        assert abs(float(answer) - float(wanted[worker])) < 1e-5


JUDGES = {judge.__name__: judge for judge in (lstm, attention, serve)}
RELEASED_JUDGES = JUDGES | {"serve": serve_compiled}
