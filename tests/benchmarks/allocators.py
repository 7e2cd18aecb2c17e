"""Allocators of tensors under plain C++, against libtorch's own.

usage: python allocators.py PROGRAM FOLDER NAME=LIBRARY...

The programs take turns, and a ratio is the median of those of single turns.
"""

import statistics
import sys
import warnings
from pathlib import Path

import torch
from model_works import resnet18
from torch import nn
from turns import print_header, print_row
from usage import Conversation

# The label, the work, the rounds in a turn, and the turns.
TIMES = [
    ("One-element add", "add", 20_000, 41),
    ("Three pointwise operators on 40 MB", "pointwise", 1, 15),
    ("ResNet-18 on one image", "resnet", 1, 31),
    ("A transformer's training step", "train", 1, 21),
]
PEAKS = [
    ("Peak: 32 threads, each with a 4 MB tensor", [("threads", 1)]),
    ("Peak: ResNet-18, keeping 100 results", [("load", 1), ("results", 100)]),
    ("Peak: 10 training steps", [("load", 1), ("train", 10)]),
]


def write_models(folder):
    torch.jit.script(resnet18()).save(folder / "resnet.pt")
    layers = (nn.TransformerEncoderLayer(256, 4, 1024, 0.0, batch_first=True) for _ in range(2))
    torch.jit.script(nn.Sequential(*layers)).save(folder / "transformer.pt")


def peak(command, steps):
    program = Conversation(command)
    for step in steps:
        program.ask(*step)
    # The peak that wait() reports starts from this process's, which has PyTorch loaded.
    status = Path(f"/proc/{program.process.pid}/status").read_text()
    program.finish()
    return f"{int(status.split('VmHWM:')[1].split()[0]) / 1024:.0f} MB"


def main(program, folder, *choices):
    warnings.simplefilter("ignore")
    write_models(Path(folder))
    libraries = dict(choice.split("=", 1) for choice in choices)
    commands = [[program, folder]] + [[program, folder, path] for path in libraries.values()]
    print_header("Work", "libtorch's", *libraries)
    running = [Conversation(command) for command in commands]
    for each in running:
        each.ask("load", 1)
        each.ask("fill", 1)
    for label, work, rounds, turns in TIMES:
        times = [[each.ask(work, rounds) for each in running] for _ in range(3 + turns)][3:]
        ratios = (
            statistics.median(turn[i] / turn[0] for turn in times) for i in range(1, len(running))
        )
        print_row(label, "1", *(f"{ratio:.2f}" for ratio in ratios))
    for each in running:
        each.finish()
    for label, steps in PEAKS:
        print_row(label, *(peak(command, steps) for command in commands))


if __name__ == "__main__":
    main(*sys.argv[1:])
