"""Loaders whose items are on ATB_DEVICE, which is cuda or the mock."""

import os

import pytest
import torch
from support import shim
from support.operators import assert_same
from test_loaders import epoch_of

DEVICE = torch.device(os.environ["ATB_DEVICE"])


@pytest.mark.parametrize("workers", [0, 3])
def test_a_loader_draws_there_from_its_seed_alone(workers):
    def epoch(workers):
        def item(index):
            return [shim.call("rand", [2], device=DEVICE)]

        dataset = shim.call("datasets.function_dataset", 20, item)
        return epoch_of(shim.call("datasets.DataLoader", dataset, 4, True, workers, seed=1))

    shim.call("empty.memory_format", [1], device=DEVICE)
    first = epoch(0)
    assert_same(epoch(workers), first)
    assert len(torch.cat([batch for (batch,) in first]).unique(dim=0)) == 20


@pytest.mark.parametrize("workers", [0, 3])
@pytest.mark.parametrize("pins", [False, True])
def test_a_loader_takes_rows_that_are_there_already(workers, pins):
    rows = torch.randn(10, 3, device=DEVICE)
    dataset = shim.call("datasets.TensorDataset", [rows])
    loader = shim.call("datasets.DataLoader", dataset, 4, num_workers=workers, pin_memory=pins)
    assert_same([batch for (batch,) in epoch_of(loader)], [*rows.split(4)])


def test_a_loaders_workers_wait_for_the_stream_that_made_the_rows():
    rows, read = torch.zeros(8, 1 << 16, device=DEVICE), []
    loader = shim.call(
        "datasets.DataLoader", shim.call("datasets.TensorDataset", [rows]), 4, False, 2
    )
    epoch_of(loader)  # loading a kernel waits for the whole device
    rows.add_(0)
    shim.call("synchronize", DEVICE)

    def fill_and_read():
        if DEVICE.type == "cuda":
            torch.cuda._sleep(500_000_000)
        shim.call("add_.Scalar", rows, 7)
        read.extend(batch.cpu() for (batch,) in epoch_of(loader))

    shim.call("with_stream", shim.call("new_stream", DEVICE), fill_and_read)
    assert torch.cat(read).eq(7).all()
