"""The transforms against torch.func, for any release: it needs no pytest."""

import torch
from func_references import batch, cases, in_python
from support import shim
from support.operators import through_shim
from torch import func


def ours(function):
    def listed(inputs):
        return [function(inputs[0])]

    def of_row(row):
        return shim.call("autodiff.grad", listed, row)

    return [
        shim.call("autodiff.vmap", of_row, [batch()])[0],
        shim.call("autodiff.hessian", listed, [batch()[0]])[0][0],
    ]


# Ours come first, before PyTorch has registered its own rules.
results = {name: ours(function) for name, function in cases(through_shim).items()}
for name, function in cases(in_python).items():
    wanted = [func.vmap(func.grad(function))(batch()), func.hessian(function)(batch()[0])]
    torch.testing.assert_close(results[name], wanted)
print(f"# {len(results)} functions")
