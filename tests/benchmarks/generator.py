"""The generator's speed, and how it grows. usage: python generator.py ATENBIND LIBTORCH FOLDER"""

import importlib.util
import re
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from usage import run

TURNS = 9
TARGETS = [word for name in ("c", "go", "haskell", "fsharp") for word in ("--target", name)]


def compare(label, command, baseline_label, baseline, before=lambda: None, with_memory=False):
    ours, theirs = [], []
    for _ in range(TURNS):
        for runs, each in ((theirs, baseline), (ours, command)):
            before()
            runs.append(run(each))
    for field, unit in [("seconds", "s")] + [("megabytes", "MB")] * with_memory:
        a, b = (
            statistics.median(getattr(usage, field) for usage in runs) for runs in (ours, theirs)
        )
        print(
            f"| {label} | {a:.2f} {unit} | {baseline_label} | {b:.2f} {unit} | {a / b:.2f}x |",
            flush=True,
        )


def tenfold(snapshot, folder):
    """The same snapshot, with nine renamed copies of each operator."""
    head, mark, body = snapshot.read_text().removesuffix("end\n").partition("operator ")
    # No table settles the copies' collisions: `range.out_` with `range.out`, or in Haskell the
    # option `max` of `clamp` with `clamp_max`.
    model = mark + re.sub(r"(?m)^(operator \w+\.\w+_)\(", r"\1too(", body)
    model = re.sub(r" (max|min|padding|ord|dim|device|dtype)=", r" \1q=", model)
    copies = [
        re.sub(r"(?m)^(operator _*[A-Za-z])", rf"\g<1>{letter}q0", model) for letter in "abcdefghi"
    ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "snapshot.txt").write_text(head + mark + body + "".join(copies) + "end\n")
    return folder


def parse_only(atenbind):
    """Builds a program that only has libclang parse the headers, as the generator does."""
    build = Path(atenbind).parent
    subprocess.run(
        ["meson", "compile", "-C", build, "parse_only"], check=True, stdout=subprocess.DEVNULL
    )
    return build / "tests/parse_only"


def main(atenbind, libtorch, folder):
    folder = Path(folder)
    native = Path(importlib.util.find_spec("torchgen").origin).parent / "packaged/ATen/native"
    parse = f"from torchgen.gen import parse_native_yaml as p; p('{native}/native_functions.yaml', '{native}/tags.yaml')"
    generate = [atenbind, "generate", "--no-config", *TARGETS, "-o", folder / "out"]

    def clean():
        shutil.rmtree(folder / "out", ignore_errors=True)

    print("\n| Work | Cost | Baseline | Its cost | Ratio |\n|---|---|---|---|---|")
    compare(
        "`generate`, four targets",
        generate,
        "torchgen's `parse_native_yaml`",
        [sys.executable, "-c", parse],
        clean,
    )
    compare(
        "`import`",
        [atenbind, "import", "--libtorch", libtorch, "-o", folder / "decls"],
        "libclang parsing the same headers",
        [parse_only(atenbind), f"{libtorch}/include"],
    )
    larger = tenfold(folder / "decls/snapshot.txt", folder / "tenfold")
    compare(
        "10 times the operators",
        [*generate, "--decls", larger],
        "today's count",
        generate,
        clean,
        with_memory=True,
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
