"""Builds the shim one file at a time, then again after small changes, and then a subset of it.

usage: python shim_build.py ATENBIND LIBTORCH FOLDER BASELINE_SECONDS
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from usage import run

# Fifty operators, each with all of its overloads.
SUBSET = """
abs add addmm arange argmax batch_norm bmm cat clamp clone conv2d cross_entropy_loss div dropout
embedding empty eq exp full gather gelu layer_norm linear log log_softmax matmul max max_pool2d mean
mse_loss mul neg ones permute pow rand randn relu reshape sigmoid softmax sqrt stack sub sum tanh
transpose view where zeros
""".split()
ONE_UNIT = ["-Dunity=on", "-Dunity_size=100"]
SUBSET_BUILDS = {
    f"a subset of {len(SUBSET)} operators, with no optional part": [],
    "that as one unit": ONE_UNIT,
    "that as one unit, with no optimisation": [*ONE_UNIT, "-Doptimization=0"],
}


class Shim:
    def __init__(self, atenbind, libtorch, snapshot, folder):
        self.atenbind, self.libtorch, self.snapshot = atenbind, libtorch, snapshot
        self.folder, self.build = folder, folder / "build"

    def generate(self, *flags):
        source = ["--no-config", "--decls", self.snapshot]
        run([self.atenbind, "generate", *source, "--target", "c", "-o", self.folder, *flags])

    def configure(self, *options):
        shutil.rmtree(self.build, ignore_errors=True)
        run(
            [
                "meson",
                "setup",
                self.build,
                self.folder / "c",
                f"-Dlibtorch={self.libtorch}",
                *options,
            ]
        )

    def ninja(self, *arguments):
        command = ["ninja", "-C", self.build, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def compile(self, pattern=""):
        """Returns the cost of each object file whose path matches."""
        files = re.findall(r"(?m)^(\S+\.o):", self.ninja("-t", "targets", "all"))
        return {file: self.cost_of(file) for file in files if re.search(pattern, file)}

    def cost_of(self, *targets):
        return run(["ninja", "-C", self.build, *targets])

    def recompiled_after(self, old, new):
        self.snapshot.write_text(self.snapshot.read_text().replace(old, new))
        self.generate()
        return (
            ", ".join(re.findall(r"Compiling \S+ object \S+/(\S+)\.o", self.ninja())) or "nothing"
        )


def seconds_of(costs, pattern=""):
    chosen = [cost.cpu_seconds for file, cost in costs.items() if re.search(pattern, file)]
    if not chosen:
        raise SystemExit(f"no object file of the shim matches '{pattern}'")
    return sum(chosen)


def main(atenbind, libtorch, folder, baseline):
    folder, baseline = Path(folder), float(baseline)
    snapshot = folder / "decls/snapshot.txt"
    shutil.rmtree(folder, ignore_errors=True)
    run([atenbind, "import", "--libtorch", libtorch, "-o", snapshot.parent])

    def print_row(name, seconds, again=""):
        print(f"| {name} | {seconds:.1f} s | {seconds / baseline:.2f}x | {again} |", flush=True)

    shim = Shim(atenbind, libtorch, snapshot, folder / "whole")
    shim.generate()
    shim.configure()
    costs = shim.compile()
    whole = seconds_of(costs) + shim.cost_of().cpu_seconds
    print_row("the shim's operators", seconds_of(costs, "operator|private"))
    print_row("the whole shim", whole, f"{shim.cost_of().cpu_seconds:.1f} s")
    recompiled = {
        "nothing changed": shim.recompiled_after("", ""),
        "one default changed": shim.recompiled_after(
            "softplus(Tensor self, Scalar beta=1", "softplus(Tensor self, Scalar beta=2"
        ),
        "one operator removed": shim.recompiled_after(
            "operator trace(Tensor self) -> Tensor\n", ""
        ),
    }

    # nn shares three compiles with other code, so those are timed again without it.
    shim.configure("-Dnn=disabled")
    shared = "calls|runtime_glue|parts_glue"
    layers = seconds_of(costs, shared + r"|_(nn|optim|lr_scheduler)\.c\.o")
    layers -= seconds_of(shim.compile(shared))
    print_row("the part nn", layers)

    subset = Shim(atenbind, libtorch, snapshot, folder / "subset")
    subset.generate(*(f"--only={name}" for name in SUBSET))
    for name, options in SUBSET_BUILDS.items():
        subset.configure("-Dauto_features=disabled", *options)
        print_row(name, seconds_of(subset.compile()) + subset.cost_of().cpu_seconds)

    print(f"\nThe part nn adds {layers / (whole - layers):.0%} to the rest.")
    largest = max(costs, key=lambda file: costs[file].megabytes)
    print(f"The largest compile takes {costs[largest].megabytes:.0f} MB ({Path(largest).name}).")
    for change, files in recompiled.items():
        print(f"With {change}, the shim recompiles: {files}")


if __name__ == "__main__":
    main(*sys.argv[1:])
