"""Builds the shim one file at a time, and then again after small changes.

usage: python shim_build.py ATENBIND LIBTORCH FOLDER BASELINE_SECONDS
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from usage import run


def main(atenbind, libtorch, folder, baseline):
    folder, baseline = Path(folder), float(baseline)
    build, snapshot = folder / "build", folder / "decls/snapshot.txt"
    shutil.rmtree(folder, ignore_errors=True)
    run([atenbind, "import", "--libtorch", libtorch, "-o", snapshot.parent])

    def ninja(*arguments):
        return subprocess.run(
            ["ninja", "-C", build, *arguments], check=True, capture_output=True, text=True
        ).stdout

    def recompiled_after(old, new):
        snapshot.write_text(snapshot.read_text().replace(old, new))
        run(
            [
                atenbind,
                "generate",
                "--no-config",
                "--decls",
                snapshot,
                "--target",
                "c",
                "-o",
                folder,
            ]
        )
        if not build.exists():
            return run(["meson", "setup", build, folder / "c", f"-Dlibtorch={libtorch}"])
        return ", ".join(re.findall(r"Compiling \S+ object \S+/(\S+)\.o", ninja())) or "nothing"

    recompiled_after("", "")
    files = re.findall(r"(?m)^(\S+\.gch):", ninja("-t", "targets", "all"))
    files += re.findall(r"(?m)^(\S+\.o):", ninja("-t", "targets", "all"))
    costs = {file: run(["ninja", "-C", build, file]) for file in files}
    operators = sum(
        cost.cpu_seconds for file, cost in costs.items() if re.search("operators|private|gch", file)
    )
    whole = (
        sum(cost.cpu_seconds for cost in costs.values()) + run(["ninja", "-C", build]).cpu_seconds
    )
    again = run(["ninja", "-C", build]).cpu_seconds
    print(f"| the shim's operators | {operators:.1f} s | {operators / baseline:.2f}x | |")
    print(f"| the whole shim | {whole:.1f} s | {whole / baseline:.2f}x | {again:.1f} s |")
    layers = sum(
        cost.cpu_seconds
        for file, cost in costs.items()
        if re.search(r"_(nn|optim|lr_scheduler)\.c|runtime_kernels", file)
    )
    print(f"| the part nn, with the runtime's whole table | {layers:.1f} s | | |")
    print(f"\nThat part adds {layers / (whole - layers):.0%} to the rest.")
    largest = max(costs, key=lambda file: costs[file].megabytes)
    print(f"The largest compile takes {costs[largest].megabytes:.0f} MB ({Path(largest).name}).")
    print("With nothing changed, the shim recompiles:", recompiled_after("", ""))
    print(
        "With one default changed:",
        recompiled_after(
            "softplus(Tensor self, Scalar beta=1", "softplus(Tensor self, Scalar beta=2"
        ),
    )
    print(
        "With one operator removed:",
        recompiled_after("operator trace(Tensor self) -> Tensor\n", ""),
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
