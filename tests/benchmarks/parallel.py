"""A step of two data-parallel ranks on loopback, as a ratio to DistributedDataParallel's.

usage: python parallel.py [--width N] [--turns N] PROGRAM...

Each program is a language's example `parallel`, whose step is mostly overhead. A wide model, whose
step is mostly the exchange, is run once for them all through the ABI. Ours and Python's take turns.
"""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import parallel_twin
import torch
import torch._dynamo  # each Python rank would otherwise import it for itself
from parallel_twin import BATCH, ROWS
from support import shim
from support.jobs import LOOPBACK, free_address, join, join_as_python, run_ranks
from torch import nn

WARM_STEPS, STEPS, DEPTH = 3, 20, 4


def time_example(command):
    """An epoch is timed from one of rank 0's lines to the next."""
    place = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": free_address().rsplit(":")[-1]}
    shared = os.environ | place | {"WORLD_SIZE": "2", "OMP_NUM_THREADS": "1"}
    shared["GLOO_SOCKET_IFNAME"] = LOOPBACK
    ranks = [
        subprocess.Popen(command, env=shared | {"RANK": rank}, stdout=subprocess.PIPE)
        for rank in "01"
    ]
    *epochs, (_, checksum) = [(time.perf_counter(), line) for line in ranks[0].stdout]
    assert [rank.wait() for rank in ranks] == [0, 0]
    seconds = statistics.median(b[0] - a[0] for a, b in itertools.pairwise(epochs))
    return seconds / (ROWS / BATCH / 2), checksum


def time_pythons_example():
    with tempfile.TemporaryDirectory() as folder:  # its TCP store would listen on every interface
        return time_example([sys.executable, parallel_twin.__file__, f"file://{folder}/store"])


def our_step(file, rank, width):
    group = join(file, rank, 2)
    model = shim.call("nn.Sequential", [shim.call("nn.Linear", width, width) for _ in range(DEPTH)])
    parallel = shim.call("dist.new_data_parallel", group.handle, model)
    sgd = shim.call("optim.SGD", shim.call("nn.module_parameters", model))

    def step(x):
        shim.call("optim.optimizer_zero_grad", sgd)
        loss = shim.call("nn.module_forward", model, x).square().mean()
        shim.call("dist.data_parallel_backward", parallel, loss)
        shim.call("optim.optimizer_step", sgd)
        return loss

    return step


def pythons_step(file, rank, width):
    join_as_python(file, rank, 2)
    model = nn.Sequential(*(nn.Linear(width, width) for _ in range(DEPTH)))
    parallel, sgd = nn.parallel.DistributedDataParallel(model), torch.optim.SGD(model.parameters())

    def step(x):
        sgd.zero_grad()
        (loss := parallel(x).square().mean()).backward()
        sgd.step()
        return loss

    return step


def time_wide(make_step, width):
    def work(rank):
        torch.manual_seed(rank)
        step = make_step(f"file://{folder}/store", rank, width)
        x = torch.randn(32, width)
        times = []
        for _ in range(WARM_STEPS + STEPS):
            start, loss = time.perf_counter(), step(x).item()
            times.append(time.perf_counter() - start)
        return statistics.median(times[WARM_STEPS:]), loss

    with tempfile.TemporaryDirectory() as folder:
        return run_ranks(2, work)[0]


def report(name, ours, pythons, turns):
    """Each function returns the seconds of a step, and a result that must be the same."""
    (before, wanted), ratios, theirs = pythons(), [], []
    for _ in range(turns):
        (seconds, result), (after, _) = ours(), pythons()
        assert result == wanted, f"{name} ends with {result}, not {wanted}"
        ratios.append(2 * seconds / (before + after))
        theirs.append(before := after)
    milliseconds = statistics.median(theirs) * 1000
    print(f"| {name} | {milliseconds:.2f} ms | {statistics.median(ratios):.2f} |", flush=True)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--width", type=int, default=1024)
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("programs", type=Path, nargs="*")
    options = parser.parse_args()
    print("\n| A step of two ranks | Python | Ours, as a ratio |\n|---|---|---|", flush=True)
    for program in options.programs:
        name = f"the example in {program.name}"
        report(name, lambda: time_example([program]), time_pythons_example, options.turns)
    report(
        f"{DEPTH * options.width**2 * 4 / 2**20:.0f} MB of gradients",
        lambda: time_wide(our_step, options.width),
        lambda: time_wide(pythons_step, options.width),
        options.turns,
    )


if __name__ == "__main__":
    main()
