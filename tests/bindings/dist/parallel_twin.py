"""examples/LANGUAGE/parallel in Python, on DistributedDataParallel. It can be a rank beside them.

usage: parallel_twin.py [INIT_METHOD]
"""

import os
import sys

import torch
import torch.distributed as dist
from torch import nn
from torch.utils.data import DistributedSampler

ROWS, BATCH, EPOCHS = 4096, 32, 10


def say(line):
    """In one write, since ranks may share an output."""
    os.write(1, f"{line}\n".encode())


def main(init_method="env://"):
    rank, size = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    dist.init_process_group("gloo", init_method, rank=rank, world_size=size)
    torch.manual_seed(0)
    inputs = torch.randn(ROWS, 16)
    labels = inputs[:, :4].abs().argmax(1)
    torch.manual_seed(rank + 1)
    model = nn.Sequential(nn.Linear(16, 64), nn.ReLU(), nn.Linear(64, 4))
    parallel = nn.parallel.DistributedDataParallel(model)
    adam, sampler = torch.optim.Adam(model.parameters(), 0.01), DistributedSampler(range(ROWS))
    for epoch in range(EPOCHS):
        sampler.set_epoch(epoch)
        share = torch.tensor(list(sampler))
        for start in range(0, len(share) - BATCH + 1, BATCH):
            chosen = share[start : start + BATCH]
            adam.zero_grad()
            loss = nn.functional.cross_entropy(parallel(inputs[chosen]), labels[chosen])
            loss.backward()
            adam.step()
            last = loss.item()
        say(f"rank {rank} epoch {epoch + 1} loss {last:.4f}")
    dist.destroy_process_group()
    say(f"checksum {sum(weights.abs().sum().item() for weights in model.parameters()):.6f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
