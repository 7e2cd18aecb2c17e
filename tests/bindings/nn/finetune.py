"""The finetune example in Python, which each language's must equal bit for bit.

usage: python finetune.py WEIGHTS DATA CHECKPOINT EPOCHS
"""

import os
import sys

import torch
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

BATCH = 8


def conv(inputs, outputs, size, stride):
    return nn.Conv2d(inputs, outputs, size, stride, padding=size // 2, bias=False)


class Block(nn.Module):
    def __init__(self, inputs, outputs, stride):
        super().__init__()
        self.conv1, self.bn1 = conv(inputs, outputs, 3, stride), nn.BatchNorm2d(outputs)
        self.conv2, self.bn2 = conv(outputs, outputs, 3, 1), nn.BatchNorm2d(outputs)
        self.downsample = nn.Identity()
        if stride != 1:
            self.downsample = nn.Sequential(
                conv(inputs, outputs, 1, stride), nn.BatchNorm2d(outputs)
            )

    def forward(self, x):
        y = self.bn2(self.conv2(self.bn1(self.conv1(x)).relu()))
        return (y + self.downsample(x)).relu()


class ResNet18(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1, self.bn1 = conv(3, 64, 7, 2), nn.BatchNorm2d(64)
        self.layer1 = nn.Sequential(Block(64, 64, 1), Block(64, 64, 1))
        self.layer2 = nn.Sequential(Block(64, 128, 2), Block(128, 128, 1))
        self.layer3 = nn.Sequential(Block(128, 256, 2), Block(256, 256, 1))
        self.layer4 = nn.Sequential(Block(256, 512, 2), Block(512, 512, 1))
        self.fc = nn.Linear(512, 1000)

    def forward(self, x):
        x = functional.max_pool2d(self.bn1(self.conv1(x)).relu(), 3, 2, 1)
        x = self.layer4(self.layer3(self.layer2(self.layer1(x))))
        return self.fc(functional.adaptive_avg_pool2d(x, 1).flatten(1))


def main(weights, data_file, checkpoint, epochs):
    data = load_file(data_file)
    images, labels = data["images"], data["labels"]
    model = ResNet18()
    model.load_state_dict(load_file(weights))
    torch.manual_seed(0)
    model.fc = nn.Linear(512, int(labels.max()) + 1)
    sgd, done = torch.optim.SGD(model.parameters(), lr=0.001, momentum=0.9), 0
    if os.path.exists(checkpoint):
        saved = torch.load(checkpoint)
        model.load_state_dict(saved["model"])
        sgd.load_state_dict(saved["optimizer"])
        done = saved["epoch"]
        print(f"resuming after epoch {done}")
    batches = len(labels) // BATCH
    for epoch in range(done + 1, int(epochs) + 1):
        torch.manual_seed(epoch)
        order = torch.randperm(len(labels))
        for batch in range(1, batches + 1):
            rows = order[BATCH * (batch - 1) : BATCH * batch]
            sgd.zero_grad()
            loss = functional.cross_entropy(model(images[rows]), labels[rows])
            loss.backward()
            sgd.step()
            print(f"epoch {epoch} batch {batch}/{batches} loss {loss.item():.4f}")
        state = {"model": model.state_dict(), "optimizer": sgd.state_dict(), "epoch": epoch}
        torch.save(state, checkpoint)


if __name__ == "__main__":
    main(*sys.argv[1:])
