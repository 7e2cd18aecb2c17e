"""A job of two ranks that saves a checkpoint after each epoch, and may lose a rank on the way.

As a program, under torchrun, it loses one in its first attempt. usage: resumable.py CHECKPOINT
"""

import os
import signal
import sys
from pathlib import Path

import torch
from support import shim
from support.replicas import BATCH, OurRank, data_set

EPOCHS = 4


def train(address, rank, path, fatal_epoch=None):
    torch.manual_seed(rank)
    replica, first_epoch = OurRank(address, rank, 2, "cpu", "gloo", ()), 0
    if path.exists():
        saved = shim.call("load_checkpoint", str(path))
        shim.call("nn.module_load_state_dict", replica.model, saved["model"])
        shim.call("optim.optimizer_load_state_dict", replica.sgd, saved["optimiser"])
        first_epoch = saved["epochs"]
    for epoch in range(first_epoch, EPOCHS):
        for rows in replica.rows(epoch).split(BATCH):
            replica.backward(data_set()[rows], False, True)
            replica.step()
            if (rank, epoch) == (1, fatal_epoch):
                os.kill(os.getpid(), signal.SIGKILL)
        if rank == 0:
            model = shim.call("nn.module_state_dict", replica.model)
            optimiser = shim.call("optim.optimizer_state_dict", replica.sgd)
            state = {"model": model, "optimiser": optimiser, "epochs": epoch + 1}
            shim.call("save_checkpoint", str(path), state)
    return {"first_epoch": first_epoch, "model": replica.finish()}


if __name__ == "__main__":
    rank, is_first = int(os.environ["RANK"]), os.environ["TORCHELASTIC_RESTART_COUNT"] == "0"
    outcome = train("env://", rank, Path(sys.argv[1]), 2 if is_first else None)
    sys.stdout.write(f"rank {rank} went on from epoch {outcome['first_epoch']}\n")
