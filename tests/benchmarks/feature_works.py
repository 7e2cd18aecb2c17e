"""The rounds of features.toml in PyTorch, and the files that every language's program opens.

usage: python feature_works.py N
"""

import sys
import time
from contextlib import suppress
from pathlib import Path

import tomllib
import torch
from safetensors.torch import load_file, save_file
from torch import nn
from torch.utils.checkpoint import checkpoint

ROUNDS = tomllib.loads(Path(__file__).with_name("features.toml").read_text())


class Square(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        context.save_for_backward(x)
        return x.square()

    @staticmethod
    def backward(context, gradient):
        return context.saved_tensors[0] * gradient * 2


class Residual(nn.Module):
    def __init__(self, inner):
        super().__init__()
        self.inner = inner

    def forward(self, x):
        return self.inner(x) + x


def new_layers(n):
    return nn.Sequential(nn.Linear(n, n), nn.ReLU(), nn.Linear(n, n))


def write_files(folder, n, model=None, sample=None):
    """The exported model is the layers, unless another is given."""
    layers = new_layers(n).requires_grad_(False)
    torch.save(layers.state_dict(), folder / "layers.pt")
    save_file(layers.state_dict(), folder / "layers.safetensors")
    torch.jit.script(layers).save(folder / "script.pt")
    model, sample = (layers, torch.randn(n, n)) if model is None else (model, sample)
    torch.save(sample, folder / "sample.pt")
    torch.export.save(torch.export.export(model, (sample,)), folder / "model.pt2")
    return model(sample)


def fixtures(n):
    x, y = torch.randn(2, n, n)
    leaf, hooked = (torch.randn(n, n, requires_grad=True) for _ in range(2))
    hooked.register_hook(torch.neg)
    layers, model = new_layers(n), new_layers(n).requires_grad_(False)
    gradients = torch.func.grad(
        lambda given, row: torch.func.functional_call(layers, given, row).sum()
    )
    loader = torch.utils.data.DataLoader(torch.utils.data.TensorDataset(x, y), 32, True)
    return {
        **{"per_sample": torch.func.vmap(gradients, (None, 0)), "loader": loader},
        **{"weights": dict(layers.named_parameters()), "own": Residual(layers)},
        **{"torch": torch, "nn": nn, "checkpoint": checkpoint, "load_file": load_file},
        **{"n": n, "x": x.clone(), "y": y.clone(), "leaf": leaf, "hooked": hooked},
        **{"host": x.flatten().numpy(), "refused": suppress(RuntimeError), "Square": Square},
        **{"layers": layers, "adam": torch.optim.Adam(layers.parameters()), "model": model},
        **{"script": torch.jit.load("script.pt"), "sample": torch.load("sample.pt")},
    }


def answer(works):
    for line in sys.stdin:
        name, count = line.split()
        start = time.perf_counter_ns()
        works[name](range(int(count)))
        print(time.perf_counter_ns() - start, flush=True)


if __name__ == "__main__":
    torch.set_num_threads(1)
    names = fixtures(int(sys.argv[1]))
    for name, each in ROUNDS.items():  # each has its own loop, so Python pays for no extra call
        exec(f"def work_{name}(rounds):\n for _ in rounds:\n  {each['python']}", names)
    answer({name: names[f"work_{name}"] for name in ROUNDS})
