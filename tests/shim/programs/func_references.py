"""Saves what torch.func gives for operators whose rules PyTorch writes in Python.

usage: python func_references.py FILE

Rules hold for a whole process, so the shim's must be tested in another one than PyTorch's.
"""

import sys

import torch
from torch import func


def cases(op):
    """Each function takes a 3 by 4 matrix, and returns one number."""
    fixed = torch.linspace(-1, 2, 12).reshape(3, 4)
    scale, labels = fixed[0] + 2, torch.tensor([1, 3, 0])
    planes = torch.tensor([[[1, 0], [2, 1]]])

    def total(x):
        return op("sum", op("sin", x))

    return {
        "mse": lambda x: op("mse_loss", x, fixed),
        "huber": lambda x: op("huber_loss", x, fixed, 1, 0.7),
        "smooth": lambda x: total(op("smooth_l1_loss", x, fixed, 0, 0.5)),
        "entropy": lambda x: op("cross_entropy_loss", x, labels),
        "weighted": lambda x: total(op("cross_entropy_loss", x, labels, scale, 0, 3)),
        "planes": lambda x: op("cross_entropy_loss", op("reshape", x, [1, 3, 2, 2]), planes),
        "softmax": lambda x: total(op("softmax.int", x, 1)),
        "log_sigmoid": lambda x: total(op("log_sigmoid", x)),
        "trace": lambda x: total(op("trace", x)),
        "addr": lambda x: total(op("addr", x, op("select.int", x, 1, 0), scale)),
        "layer_norm": lambda x: total(op("layer_norm", x, [4], op("select.int", x, 0, 0), scale)),
        "batch_norm": lambda x: total(
            op("batch_norm", x, scale, scale, None, None, True, 0.1, 1e-5, False)
        ),
    }


def batch():
    return torch.randn(5, 3, 4, generator=torch.Generator().manual_seed(0))


def in_python(name, *arguments):
    return getattr(torch.ops.aten, name.split(".")[0])(*arguments)


if __name__ == "__main__":
    x = batch()
    both = {
        name: [func.vmap(func.grad(f))(x), func.hessian(f)(x[0])]
        for name, f in cases(in_python).items()
    }
    torch.save(both, sys.argv[1])
