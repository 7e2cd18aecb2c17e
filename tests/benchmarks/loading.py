"""Time and peak memory of the shim's loaders, against Python's own for the same file.

usage: python loading.py FOLDER [MEGABYTES]

Each load gets a new process, and the best of several is shown. The file is in the system's cache.
The time includes reading every page of the result, since a mapped file costs nothing until then.
The memory is the growth of the process's peak, and counts the pages of a mapped file.
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from usage import RSS_PER_MEGABYTE

ROUNDS, PAGE = 3, 4096
# A label, the file, Python's loader and ours.
ROWS = [
    ("torch.save", "zip", "torch.load", "load_tensors"),
    ("torch.save, mapped", "zip", "torch.load(mmap)", "map_tensors"),
    ("torch.save, legacy", "legacy", "torch.load", "load_tensors"),
    ("torch.save, 5,000 small tensors", "many", "torch.load", "load_tensors"),
    ("safetensors", "safetensors", "safetensors", "load_tensors"),
    ("safetensors, mapped", "safetensors", "safetensors", "map_tensors"),
    (".npz", "plain.npz", "numpy.load", "load_tensors"),
    (".npz, compressed", "compressed.npz", "numpy.load", "load_tensors"),
]


def write(folder, megabytes):
    """One embedding has a quarter of the bytes, and 48 layers share the rest."""
    import numpy
    import safetensors.torch
    import torch

    count = int(megabytes) * 2**18
    weights = {f"layer{i}": torch.randn(count // 64) for i in range(48)}
    weights["embedding"] = torch.randn(count // 4)
    torch.save(weights, f"{folder}/zip")
    torch.save(weights, f"{folder}/legacy", _use_new_zipfile_serialization=False)
    torch.save({f"layer{i}": torch.randn(256) for i in range(5000)}, f"{folder}/many")
    safetensors.torch.save_file(weights, f"{folder}/safetensors")
    numpy.savez(f"{folder}/plain.npz", **weights)
    numpy.savez_compressed(f"{folder}/compressed.npz", **weights)


def measure(loader, path):
    import numpy
    import safetensors.torch
    import torch

    def peak():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / RSS_PER_MEGABYTE

    theirs = {
        "torch.load": torch.load,
        "torch.load(mmap)": lambda path: torch.load(path, mmap=True),
        "safetensors": safetensors.torch.load_file,
        "numpy.load": lambda path: {k: torch.from_numpy(v) for k, v in numpy.load(path).items()},
    }
    if loader not in theirs:  # the shim brings its allocator, which Python's side must not get
        from support import shim

        shim.call("libtorch_version")
    torch.ones(PAGE)[::2].sum()
    before, start = peak(), time.perf_counter()
    if loader in theirs:
        tensors = theirs[loader](path)
        seconds = time.perf_counter() - start
    else:
        # Handing each tensor over to Python is the harness's work, which no binding has.
        function, kept = shim.functions[loader], []
        (result,) = shim.send(function, [shim.encode(path, None, kept)], 0)
        seconds = time.perf_counter() - start
        tensors = shim.decode(result, None)
    arrays = [tensor.numpy() for _, tensor in sorted(tensors.items())]
    start = time.perf_counter()
    total = sum(float(array[:: PAGE // 4].sum()) for array in arrays)
    print(seconds + time.perf_counter() - start, peak() - before, total)


def child(*words):
    """This process never imports torch, since a child's peak starts at its parent's."""
    command = [sys.executable, __file__, *map(str, words)]
    return [*map(float, subprocess.check_output(command).split())]


def main(parent, megabytes=512):
    print(f"\n| Loading {megabytes} MB | Python | The shim | Ratio | Python's peak | The shim's |")
    print("|---" * 6 + "|")
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        child("--write", folder, megabytes)
        for label, name, *loaders in ROWS:
            theirs, ours = (
                min(child("--measure", loader, Path(folder, name)) for _ in range(ROUNDS))
                for loader in loaders
            )
            if theirs[2] != ours[2]:
                sys.exit(f"{label}: the sums differ: {theirs[2]} and {ours[2]}")
            times = f"{theirs[0] * 1e3:.0f} ms | {ours[0] * 1e3:.0f} ms | {ours[0] / theirs[0]:.2f}"
            print(f"| {label} | {times} | {theirs[1]:.0f} MB | {ours[1]:.0f} MB |", flush=True)


if __name__ == "__main__":
    step = {"--write": write, "--measure": measure}.get(sys.argv[1])
    step(*sys.argv[2:]) if step else main(*sys.argv[1:])
