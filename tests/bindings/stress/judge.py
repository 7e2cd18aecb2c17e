"""Trains the stress programs' model on one thread, and requires their files to have its bits.

usage: python judge.py SEED FOLDER
"""

import sys

import torch
from torch import nn, optim

torch.manual_seed(int(sys.argv[1]))
model = nn.Sequential(*[nn.Linear(8, 8) for _ in range(5)])
x = torch.randn(4, 8)
adam = optim.Adam(model.parameters())
schedule = optim.lr_scheduler.ExponentialLR(adam, 0.95)
for _ in range(40):
    adam.zero_grad()
    trunk = model[0](x)
    torch.stack([branch(trunk) for branch in model[1:]]).square().sum().backward()
    adam.step()
    schedule.step()

for trainer in 0, 1:
    trained = torch.load(f"{sys.argv[2]}/trained{trainer}.pt")
    torch.testing.assert_close(trained, dict(model.state_dict()), rtol=0, atol=0)
