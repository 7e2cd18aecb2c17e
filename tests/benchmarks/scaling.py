"""What ten times the size costs, for each container; and what refusing a file past a limit costs.

usage: python scaling.py FOLDER

Each work gets a process of its own, and the best of three is shown. The time is that inside the shim.
The memory is the growth of the process's peak, and includes Python's wrappers of the handles.
"""

import functools
import json
import multiprocessing
import pickle
import re
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import numpy
import safetensors.torch
import torch
from support import Handle, ShimError, shim
from support.abi import Value

ROUNDS = 3
OMITTED = Value(shim.tag.OMITTED)


def call(name, *arguments):
    """A tensor stays a handle, and a container is dropped, since Python's copy is no part of this."""
    function, kept = shim.functions[name], []
    values = shim.encode_all(function, shim.bind(name, arguments, {}), kept)
    results = shim.send(function, values, 0)
    if len(results) == 1 and results[0].tag in (shim.tag.HANDLE, shim.tag.OBJECT):
        return Handle(shim.c, results[0].first)
    return None


def leaf():
    call("requires_grad_", x := call("ones", [2]))
    return x


def tensors(count):
    return {f"layer{i}": torch.ones(2) for i in range(count)}


def children(count, _):
    def work():
        model = call("nn.new_module")
        for i in range(count):
            call("nn.module_add", model, f"layer{i}", call("nn.Tanh"))
        for i in range(count):
            call("nn.module_set_child", model, f"layer{i}", call("nn.ReLU"))
        call("nn.module_named_modules", call("nn.module_deep_copy", model))
        call("nn.module_to_text", model)

    return work


def parameters(count, path):
    def work():
        model = call("nn.new_module")
        for i in range(count):
            call("nn.module_add_parameter", model, f"weight{i}", leaf())
        call("nn.module_save", model, path)
        call("nn.module_to_dtype", model, torch.float64)
        call("nn.module_load", model, path)

    return work


def optimised(count, _):
    def work():
        weights = [leaf() for _ in range(count)]
        adam = call("optim.Adam", weights)
        call("backward", call("sum", call("stack", weights)))
        call("optim.optimizer_step", adam)
        call("optim.optimizer_state_dict", adam)

    return work


def groups(count, _):
    def work():
        sgd = call("optim.SGD", [leaf()])
        for _ in range(count):
            call("optim.optimizer_add_param_group", sgd, [leaf()])
        call("lr_scheduler.scheduler_step", call("lr_scheduler.CosineAnnealingLR", sgd, 9))
        call("optim.optimizer_step", sgd)

    return work


def hooks(count, _):
    def work():
        x = leaf()
        for hook in [call("register_hook", x, print) for _ in range(count)]:
            call("hook_remove", hook)

    return work


def graph(count, _):
    def work():
        x = leaf()
        for _ in range(count):
            x = call("neg", x)
        call("backward", call("sum", x))

    return work


def handles(count, _):
    return lambda: [call("ones", [2]) for _ in range(count)]


def saved(make):
    def prepare(count, path):
        torch.save(make(count), path)
        load, save = (shim.functions[name] for name in ("load_checkpoint", "save_checkpoint"))
        name = shim.encode(path, None, kept := [])
        return lambda: (shim.send(save, [name, *shim.send(load, [name, OMITTED], 0)], 0), kept)

    return prepare


def loaded(write):
    def prepare(count, path):
        write(count, path)
        return lambda: call("load_tensors", path)

    return prepare


def write_npz(count, path):
    with open(path, "wb") as file:
        numpy.savez(file, **tensors(count))


def write_shards(count, path):
    shards = {name: f"{name}.safetensors" for name in tensors(count)}
    for name, shard in shards.items():
        safetensors.torch.save_file({name: torch.ones(2)}, Path(path).with_name(shard))
    Path(path).write_text(json.dumps({"weight_map": shards}))


CONTAINERS = [
    ("A module's children: add, replace, copy, list and print", 4000, children),
    ("Its parameters: add, save, move and load", 4000, parameters),
    ("An optimiser's parameters: step, and give the state", 4000, optimised),
    ("Its groups: add, schedule and step", 1000, groups),
    ("A tensor's hooks: add and remove", 4000, hooks),
    ("A graph's nodes: record and differentiate", 10_000, graph),
    ("Handles", 20_000, handles),
    ("A checkpoint's list of numbers: load and save", 100_000, saved(lambda n: [*range(n)])),
    ("Its dict's keys", 20_000, saved(lambda n: {f"key{i}": i for i in range(n)})),
    ("Its tensors", 2000, saved(tensors)),
    (
        "Tensors of safetensors",
        5000,
        loaded(lambda n, p: safetensors.torch.save_file(tensors(n), p)),
    ),
    ("Arrays of an `.npz`", 2000, loaded(write_npz)),
    ("Shards", 300, loaded(write_shards)),
]


def as_archive(pickled, path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("archive/data.pkl", pickled)
        archive.writestr("archive/version", "3\n")


def too_many_values(_, path):
    as_archive(b"\x80\x02]" + (b"(" + b"K\x07" * 1000 + b"e") * 40_000 + b".", path)


def too_deep(_, path):
    as_archive(b"\x80\x02" + b"]" * 100_000 + b"a" * 99_999 + b".", path)


def too_much_sharing(_, path):
    as_archive(pickle.dumps(functools.reduce(lambda x, _: [x, x], range(50), 0), 2), path)


def too_long_a_header(_, path):
    Path(path).write_bytes((2 * 10**8).to_bytes(8, "little") + b"{" + b" " * 2 * 10**8)


def too_long_an_index(_, path):
    Path(path).write_bytes(b'{"weight_map": {' + b" " * 2 * 10**8 + b"}}")


LIMITS = [
    ("40 million values, in 80 MB", too_many_values),
    ("Lists nested 100,000 deep", too_deep),
    ("A shared value that occurs 2⁵⁰ times", too_much_sharing),
    ("A safetensors header of 200 MB", too_long_a_header),
    ("An index of shards of 200 MB", too_long_an_index),
]


def megabytes(field):
    return int(Path("/proc/self/status").read_text().split(field)[1].split()[0]) / 1024


def measure(work, results):
    seconds, real_call, message = 0, shim.c.atb_call, None

    def timed_call(frame):
        nonlocal seconds
        start = time.perf_counter()
        error = real_call(frame)
        seconds += time.perf_counter() - start
        return error

    shim.c.atb_call = timed_call
    Path("/proc/self/clear_refs").write_text("5")
    before = megabytes("VmRSS:")
    try:
        work()
    except ShimError as error:
        message = str(error)
    results.put((seconds, megabytes("VmHWM:") - before, message))


def in_a_process(prepare, count, folder, results):
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        path = f"{scratch}/file"
        if count:
            prepare(10, path)()  # so that neither size pays for loading libtorch's code
        work = prepare(count, path)
        call("empty_cache", "cpu")
        measure(work, results)


def best(prepare, count, folder):
    context, found = multiprocessing.get_context("fork"), []
    for _ in range(ROUNDS):
        results = context.SimpleQueue()
        child = context.Process(target=in_a_process, args=(prepare, count, folder, results))
        child.start()
        child.join()
        if child.exitcode:
            sys.exit(f"a work ended with status {child.exitcode}")
        found.append(results.get())
    return min(found)


def main(folder):
    print(
        "\n| Container | Size | Time | Ten times the size | Memory, at each |\n" + "|---" * 5 + "|"
    )
    for label, count, prepare in CONTAINERS:
        small, large = (best(prepare, size, folder) for size in (count, 10 * count))
        if problem := small[2] or large[2]:
            sys.exit(f"{label}: {problem}")
        times = f"{small[0] * 1e3:.0f} ms | {large[0] / small[0]:.1f}x"
        print(
            f"| {label} | {count:,} | {times} | {small[1]:.0f} MB, {large[1]:.0f} MB |", flush=True
        )
    print("\n| Refusing | Time | Memory |\n|---|---|---|")
    for label, write in LIMITS:
        seconds, memory, message = best(loaded(write), 0, folder)
        if not re.search("/file: .*(limit|may have)", message or ""):
            sys.exit(f"{label}: the error is {message}")
        print(f"| {label} | {seconds * 1e3:.0f} ms | {memory:.0f} MB |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
