"""Judges the examples that every release has, against PyTorch's own results."""

import re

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


def serve(program, fixtures):
    answers = re.findall(r"^worker (\d+): (.*)$", run(program, fixtures / "model.pt2"), re.M)
    answers = sorted((int(worker), answer) for worker, answer in answers)
    assert [worker for worker, _ in answers] == [*range(32)]
    for (worker, answer), score in zip(answers, read(fixtures / "served.txt").split()):
        if worker % 4 == 3:  # its request had a size that no other had
            assert answer.startswith("error:") and str(100 + worker) in answer
        else:
            assert abs(float(answer) - float(score)) < 1e-5


JUDGES = {judge.__name__: judge for judge in (lstm, attention, serve)}
