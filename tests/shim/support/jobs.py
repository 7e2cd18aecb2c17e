"""Runs the ranks of a job as forks of this process, on loopback. PyTorch is imported only once."""

import contextlib
import datetime
import multiprocessing
import os
import signal
import socket
import tempfile
import time
import traceback
import types
import unittest
from pathlib import Path

import torch
import torch.distributed
from comparing import difference

from support import ShimError, shim

# Left to itself, Python's Gloo listens on the address of the host's name.
LOOPBACK = next(name for _, name in socket.if_nameindex() if name.startswith("lo"))
PATIENCE = 120


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"tcp://127.0.0.1:{listener.getsockname()[1]}"


class Ours:
    """An object of the namespace dist, with its methods."""

    def __init__(self, prefix, handle):
        self.prefix, self.handle = prefix, handle

    def __getattr__(self, method):
        def call(*arguments, **keywords):
            name = f"dist.{self.prefix}_{method}"
            result = shim.call(name, self.handle, *arguments, **keywords)
            return Ours("work", result) if method.startswith("start_") else result

        return call


def join(address, rank, size, timeout=60.0, **more):
    if address.startswith("file://"):
        more.setdefault("network_interface", LOOPBACK)
    arguments = dict(init_method=address, rank=rank, world_size=size, timeout=timeout, **more)
    return Ours("process_group", shim.call("dist.init_process_group", **arguments))


def join_as_python(address, rank, size, backend="gloo"):
    assert rank != 0 or address.startswith("file://"), "Python's store listens on every interface"
    os.environ["GLOO_SOCKET_IFNAME"] = LOOPBACK
    timeout = datetime.timedelta(seconds=60)
    torch.distributed.init_process_group(backend, address, timeout, size, rank)


def failure_of(function, *arguments, **keywords):
    """The message of the shim's error, and the seconds that it took to come."""
    start = time.monotonic()
    try:
        function(*arguments, **keywords)
    except ShimError as error:
        return types.SimpleNamespace(message=str(error), seconds=time.monotonic() - start)
    raise AssertionError("it did not fail")


def serve(function, rank, path):
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # as in a C program
    torch.set_num_threads(1)
    try:
        outcome = {"value": function(rank)}
    except BaseException:
        outcome = {"error": traceback.format_exc()}
    torch.save(outcome, path)


def run_ranks(count, function, doomed=()):
    """Returns each function(rank). A doomed rank never returns, and is killed at the end."""
    context = multiprocessing.get_context("fork")
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(rank)) for rank in range(count)]
        ranks = [context.Process(target=serve, args=(function, *each)) for each in enumerate(paths)]
        deadline = time.monotonic() + PATIENCE
        for process in ranks:
            process.start()
        for rank, process in enumerate(ranks):
            process.join(0 if rank in doomed else max(0, deadline - time.monotonic()))
        for process in ranks:
            process.kill()
            process.join()
        outcomes = [
            {"value": None}
            if rank in doomed
            else {"error": f"it hung or crashed, and ended with {process.exitcode}"}
            if process.exitcode
            else torch.load(paths[rank], weights_only=False)
            for rank, process in enumerate(ranks)
        ]
    errors = [f"rank {rank}: {it['error']}" for rank, it in enumerate(outcomes) if "error" in it]
    assert not errors, "\n".join(errors)
    return [outcome["value"] for outcome in outcomes]


@unittest.skipUnless(shim.call("dist.is_backend_available", "gloo"), "this libtorch has no Gloo")
class Case(unittest.TestCase):
    def setUp(self):
        stack = contextlib.ExitStack()
        self.addCleanup(stack.close)
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.address = free_address()

    def new_file(self):
        return f"file://{tempfile.mkdtemp(dir=self.folder)}/store"

    def assert_same(self, got, wanted):
        assert difference(got, wanted) is None
