"""Datasets and loaders: their order, their threads, and resuming."""

import gc
import os
import subprocess
import sys
import threading
import time

import pytest
import torch
from support import ShimError, shim
from support.operators import assert_same
from support.operators import through_shim as op
from torch.utils import data


def call(name, *arguments, **keywords):
    return shim.call(f"datasets.{name}", *arguments, **keywords)


def epoch_of(loader, most=None):
    batches, read = call("loader_start", loader), []
    while len(read) != most and (batch := call("batches_next", batches)):
        read.append(batch)
    call("batches_close", batches)
    return read


def noisy(length):
    return call("function_dataset", length, lambda i: [torch.tensor(i), op("rand", [2])])


@pytest.mark.parametrize("workers", [0, 3])
@pytest.mark.parametrize("drop_last", [False, True])
def test_the_order_is_pythons_for_each_rank_and_epoch(workers, drop_last):
    tensors = [torch.randn(23, 2), torch.arange(23)]
    theirs, mine = data.TensorDataset(*tensors), call("TensorDataset", tensors)
    for rank in range(3):
        sampler = data.DistributedSampler(theirs, 3, rank, seed=5)
        wanted = data.DataLoader(theirs, 3, sampler=sampler, drop_last=drop_last)
        loader = call(
            "DataLoader",
            mine,
            3,
            True,
            workers,
            drop_last=drop_last,
            seed=5,
            rank=rank,
            world_size=3,
        )
        assert call("loader_length", loader) == len(wanted)
        for epoch in range(2):
            sampler.set_epoch(epoch)
            assert_same(epoch_of(loader), [*wanted])


def test_random_numbers_depend_on_the_seed_alone():
    def run(workers, seed=1):
        loader = call("DataLoader", noisy(20), 4, True, workers, seed=seed)
        return [epoch_of(loader), epoch_of(loader)]

    state, alone = torch.get_rng_state(), run(0)
    assert state.equal(torch.get_rng_state())
    for workers in (1, 4):
        with shim.modes(grad=False, autocast=("cpu", torch.bfloat16)):
            assert_same(run(workers), alone)
    drawn = [batch[1] for epochs in (alone, run(0, seed=2)) for epoch in epochs for batch in epoch]
    assert len(torch.cat(drawn).unique(dim=0)) == 80


def test_manual_seed_chooses_the_default_seed():
    def order(seed):
        torch.manual_seed(seed)
        return epoch_of(call("DataLoader", noisy(20), 20, True))[0][0].tolist()

    assert order(0) == order(0) != order(1)


@pytest.mark.parametrize("read", [0, 2, 5])
def test_a_run_resumes_in_mid_epoch(read, tmp_path):
    whole, cut = (call("DataLoader", noisy(20), 4, True, 2, seed=1) for _ in range(2))
    wanted = [batch for _ in range(3) for batch in epoch_of(whole)]
    got = epoch_of(cut) + epoch_of(cut, read)
    shim.call("save_checkpoint", path := str(tmp_path / "state.pt"), call("loader_state_dict", cut))
    resumed = call("DataLoader", noisy(20), 4, True, 0, seed=9)
    call("loader_load_state_dict", resumed, torch.load(path))
    for epoch in range(call("loader_epoch", resumed), 3):
        call("loader_set_epoch", resumed, epoch)
        got += epoch_of(resumed)
    assert_same(got, wanted)
    with pytest.raises(ShimError, match="batch_size is 4, and this one's is 5"):
        call("loader_load_state_dict", call("DataLoader", noisy(20), 5, True), torch.load(path))


def wait_until(holds):
    for _ in range(2000):
        if holds():
            return
        time.sleep(0.01)
    pytest.fail("it never came about")


@pytest.mark.parametrize("ending", ["closed", "released"])
def test_workers_stay_a_bounded_way_ahead_and_stop(ending):
    made, threads = [], set()

    def item(index):
        threads.add(threading.get_native_id())
        made.append(index)
        return [torch.tensor(index)]

    loader = call("DataLoader", call("function_dataset", 1000, item), 5, num_workers=3)
    batches = call("loader_start", loader)
    call("batches_next", batches)
    wait_until(lambda: len(made) >= 35)
    time.sleep(0.2)
    call("batches_close", batches) if ending == "closed" else batches.free()
    wait_until(lambda: not any(os.path.exists(f"/proc/self/task/{thread}") for thread in threads))
    assert sorted(made) == [*range(35)] and threading.get_native_id() not in threads
    del loader, batches
    gc.collect()

    def has_given_back():
        shim.call("live_handles")  # closures come back at the end of a call
        return not shim.loans

    wait_until(has_given_back)


@pytest.mark.parametrize("workers", [0, 2])
def test_an_items_error_comes_at_its_batch_and_the_pass_can_go_on(workers):
    def item(index):
        return [torch.tensor({0: 0, 1: 1, 3: 3}[index])]

    batches = call(
        "loader_start", call("DataLoader", call("function_dataset", 4, item), num_workers=workers)
    )
    assert [call("batches_next", batches)[0].item() for _ in range(2)] == [0, 1]
    with pytest.raises(KeyError):
        call("batches_next", batches)
    assert call("batches_next", batches)[0].item() == 3


def test_items_of_several_shapes_are_padded_or_named():
    ragged = call("function_dataset", 3, lambda i: [torch.arange(i + 1)])
    ((batch,),) = epoch_of(call("DataLoader", ragged, 3, padding_value=-1))
    assert batch.tolist() == [[0, -1, -1], [0, 1, -1], [0, 1, 2]]
    with pytest.raises(ShimError, match=r"items 0 and 1 .* int64\[1\] .* padding_value"):
        epoch_of(call("DataLoader", ragged, 3))


def test_random_split_is_pythons():
    rows = torch.arange(10)
    torch.manual_seed(3)
    wanted = [part.indices for part in data.random_split(data.TensorDataset(rows), [7, 3])]
    torch.manual_seed(3)
    parts = call("random_split", call("TensorDataset", [rows]), [7, 3])
    assert [epoch_of(call("DataLoader", part, 10))[0][0].tolist() for part in parts] == wanted
    assert call("dataset_item", parts[1], -1)[0].item() == wanted[1][-1]
    with pytest.raises(ShimError, match="do not add up"):
        call("random_split", parts[0], [7, 3])


def test_a_process_forks_and_ends_while_workers_run():
    program = """
import os, torch
from support import ShimError, shim
call = lambda name, *a, **k: shim.call("datasets." + name, *a, **k)
rows = call("TensorDataset", [torch.ones(100000, 100)])
loader = call("DataLoader", rows, 50, num_workers=3, prefetch_factor=1000)
batches = call("loader_start", loader)
if not os.fork():
    try:
        call("batches_next", batches)
    except ShimError as error:
        os._exit(0 if "fork" in str(error) and call("batches_next", call("loader_start", loader)) else 1)
    os._exit(1)
assert os.wait()[1] == 0
batches = call("loader_start", loader)
"""
    subprocess.run(
        [sys.executable, "-c", program], check=True, timeout=120, cwd=os.path.dirname(__file__)
    )
