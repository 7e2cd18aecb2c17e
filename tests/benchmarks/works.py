"""The works of baseline.cpp in PyTorch, answering the same lines."""

import sys
import time

import torch
from torch.nn import functional

torch.set_num_threads(1)
a, b, grid = torch.ones(1), torch.ones(1), torch.ones(2, 3, 4)
image, kernel = torch.ones(1, 1, 4, 4), torch.ones(1, 1, 2, 2)
x, y = torch.ones(64, 128), torch.ones(64, 10)
weights = [
    torch.full(shape, 0.01, requires_grad=True) for shape in [(128, 256), (256,), (256, 10), (10,)]
]


# Each has its own loop, so that Python pays for no extra call.
def add(rounds):
    for _ in rounds:
        a.add(b)


def conv2d(rounds):
    for _ in rounds:
        torch.conv2d(image, kernel, stride=(2, 2), padding=(1, 1))


def cat(rounds):
    for _ in rounds:
        torch.cat((grid, grid, grid), dim=1)


def sum_dims(rounds):
    for _ in rounds:
        grid.sum((0, 2), keepdim=True)


def train(rounds):
    for _ in rounds:
        functional.mse_loss(
            (x @ weights[0] + weights[1]).relu() @ weights[2] + weights[3], y
        ).backward()
        with torch.no_grad():
            for weight in weights:
                weight.sub_(weight.grad, alpha=1e-6)
                weight.grad = None


WORKS = {"add": add, "conv2d": conv2d, "cat": cat, "sum": sum_dims, "train": train}

for line in sys.stdin:
    name, count = line.split()
    start = time.perf_counter_ns()
    WORKS[name](range(int(count)))
    print(time.perf_counter_ns() - start, flush=True)
