"""Each language's train-bench, in Python. It prints the seconds of a step, and the last loss.

usage: python training_step.py cnn|transformer STEPS
"""

import sys
import time

import torch
from torch import nn

WARM_STEPS = 3


def cnn():
    def stage(inputs, outputs):
        conv = nn.Conv2d(inputs, outputs, 3, padding=1)
        return conv, nn.BatchNorm2d(outputs), nn.ReLU(), nn.MaxPool2d(2)

    model = nn.Sequential(*stage(1, 16), *stage(16, 32), nn.Flatten(), nn.Linear(1568, 10))
    return model, torch.randn(16, 1, 28, 28), torch.randint(10, (16,))


def transformer():
    def block():
        return nn.TransformerEncoderLayer(64, 4, dim_feedforward=128, batch_first=True)

    model = nn.Sequential(
        nn.Embedding(100, 64), block(), block(), nn.Flatten(), nn.Linear(2048, 10)
    )
    return model, torch.randint(100, (8, 32)), torch.randint(10, (8,))


def main(name, steps):
    torch.manual_seed(0)
    model, x, y = {"cnn": cnn, "transformer": transformer}[name]()
    adam, criterion = torch.optim.AdamW(model.parameters()), nn.CrossEntropyLoss()
    for step in range(-WARM_STEPS, steps):
        if step == 0:
            start = time.perf_counter()
        adam.zero_grad()
        loss = criterion(model(x), y)
        loss.backward()
        adam.step()
    last = loss.item()
    print((time.perf_counter() - start) / steps, last)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
