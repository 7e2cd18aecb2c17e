"""Passes exported programs between another release's Python and this shim, in the current folder.

usage: python other_exports.py write|exchange|read, the second with the shim
"""

import sys

import torch
from torch import nn
from torch.export import Dim


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.block = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True)
        self.calls, self.scale = nn.Buffer(torch.zeros(())), torch.tensor(0.5)

    def forward(self, x):
        self.calls.add_(1)
        with torch.no_grad():
            y = self.block(x).masked_fill(x > 9, -torch.inf) * self.scale
        y = torch.cond(x.sum() > 0, torch.sin, torch.cos, (y,))
        return y.reshape(x.shape[0] * x.shape[1], 8) + self.calls, x[x > 0]


def write():
    program = torch.export.export(
        Net().eval(), (torch.ones(2, 3, 8),), dynamic_shapes=[{0: Dim.AUTO, 1: Dim.AUTO}]
    )
    torch.export.save(program, "plain.pt2")
    torch.export.save(program.run_decompositions(), "decomposed.pt2")
    x = torch.randn(4, 5, 8)
    torch.save((x, program.module()(x)), "wanted.pt")


def exchange():
    from support import shim
    from support.exported import export, load

    x, wanted = torch.load("wanted.pt")
    load("plain.pt2").save("saved-again.pt2")
    for name in ("plain", "decomposed"):
        torch.testing.assert_close(load(f"{name}.pt2")(x), list(wanted))
    block = shim.call("nn.TransformerEncoderLayer", 8, 2, 16, dropout=0.0)

    def function(x):
        with shim.modes(grad=False):
            x = shim.call("arithmetic", "*", x, 0.5)
        return shim.call("nn.module_forward_encoder", block, x)

    export(function, [x[:2, :3]], [x[:3]]).save("recorded.pt2")
    torch.save(function(x), "recorded.pt")


def read():
    x, wanted = torch.load("wanted.pt")
    torch.testing.assert_close(torch.export.load("saved-again.pt2").module()(x), wanted)
    torch.testing.assert_close(
        torch.export.load("recorded.pt2").module()(x), torch.load("recorded.pt")
    )


{"write": write, "exchange": exchange, "read": read}[sys.argv[1]]()
