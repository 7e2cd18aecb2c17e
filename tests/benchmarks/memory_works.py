"""The works of `scripts/bench memory` and of the soak, in Python.

usage: python memory_works.py MODEL [write]

Each language repeats them call for call, with no scope and no free.
"""

import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import torch
from torch.nn import functional

WORKERS, WIDTH = 4, 1024


def train(steps: int) -> float:
    """A small convolutional network, whose graph holds about 30 MB a step."""
    torch.manual_seed(0)
    first = (torch.randn(16, 3, 3, 3) * 0.1).requires_grad_()
    second = (torch.randn(16, 16, 3, 3) * 0.1).requires_grad_()
    for _ in range(steps):
        hidden = torch.conv2d(torch.randn(32, 3, 64, 64), first).relu()
        loss = torch.conv2d(hidden, second).square().mean()
        loss.backward()
        with torch.no_grad():
            for weight in (first, second):
                weight.sub_(weight.grad * 0.01)
                weight.grad = None
    return loss.item()


def serve(requests: int) -> float:
    """Each worker sends that many requests to one model, and gets 8 MB back for each."""
    model = torch.jit.load(sys.argv[1])

    def work(_worker: int) -> float:
        with torch.no_grad():
            return sum(model(torch.ones(8, 3, 128, 128) * n).mean().item() for n in range(requests))

    with ThreadPoolExecutor(WORKERS) as pool:
        return sum(pool.map(work, range(WORKERS)))


def generate(tokens: int) -> float:
    """Attention over a cache of keys and values, which each token replaces with a longer one."""
    torch.manual_seed(0)
    to_key, to_value = torch.randn(WIDTH, WIDTH) * 0.03, torch.randn(WIDTH, WIDTH) * 0.03
    x = keys = values = torch.randn(1, WIDTH)
    for _ in range(tokens):
        keys = torch.cat([keys, functional.linear(x, to_key)])
        values = torch.cat([values, functional.linear(x, to_value)])
        x = (
            functional.scaled_dot_product_attention(x, keys, values) + torch.randn(1, WIDTH)
        ).tanh()
    return x.square().mean().item()


def write_model(path: str) -> None:
    torch.manual_seed(0)
    layers = torch.nn.Conv2d(3, 16, 3), torch.nn.ReLU(), torch.nn.Conv2d(16, 16, 3), torch.nn.ReLU()
    torch.jit.script(torch.nn.Sequential(*layers).eval()).save(path)


if __name__ == "__main__":
    warnings.simplefilter("ignore", FutureWarning)  # TorchScript is deprecated
    if sys.argv[2:] == ["write"]:
        write_model(sys.argv[1])
    else:
        works = {"train": train, "serve": serve, "generate": generate}
        for work, count in map(str.split, sys.stdin):
            print(works[work](int(count)), flush=True)
